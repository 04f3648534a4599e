package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.command.WorldArgument;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    description = {
      "Check a world's structure, checksums, references, journal and hash.",
      "It changes nothing, works beside a running game, and exits 1 on any damage."
    })
public final class VerifyCommand extends Subcommand {
  @Mixin WorldArgument world;
  @Mixin Report report;

  @Override
  protected void run(Terminal terminal) {
    WorldAddress address = world.address();
    Care.Report found = address.saves().care(address.slot()).verify();
    report
        .add("world", address.name())
        .add("sound", found.isSound(), "state", "damaged")
        .add("revision", found.revision().isPresent() ? found.revision().getAsLong() : null);
    DamageReport.add(report, Optional.of(found));
    if (found.isSound()) {
      report.print(terminal, found.summary());
      return;
    }
    report.print(terminal);
    terminal.flush();
    terminal.note(
        "worldstore: the world is damaged; try: worldstore repair "
            + Text.shellWord(address.name()));
    markFailed();
  }
}
