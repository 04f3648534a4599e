package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description = {
      "Check a world's structure, checksums, references, journal and hash.",
      "WORLD may also be a backup's file, or an archive's URI.",
      "It changes nothing, works beside a running game, and exits 1 on any damage."
    })
public final class VerifyCommand extends ReportCommand {
  @Override
  protected void run(Terminal terminal) {
    boolean archive = WorldAddress.isArchive(worldName);
    Care.Report found = archive ? WorldAddress.archive(worldName).verify() : world().verify();
    report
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
        archive
            ? "worldstore: the archive is damaged. " + found.summary()
            : "worldstore: the world is damaged; try: worldstore repair "
                + Text.shellWord(world().name()));
    markFailed();
  }
}
