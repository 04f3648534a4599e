package dev.worldstore.cli.transfer;

import dev.worldstore.World;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "copy",
    description = "Copy a world with its history, between folders and PostgreSQL.")
public final class CopyCommand extends ReportCommand {
  @Parameters(
      index = "1",
      paramLabel = "TARGET",
      description = "The new world: a slot's folder, or jdbc:postgresql://host/db?user=u#slot.")
  String target;

  @Option(names = "--replace", description = "Delete a world that is at TARGET, with its backups.")
  boolean replace;

  @Override
  protected void run(Terminal terminal) {
    WorldAddress from = world();
    WorldAddress to = WorldAddress.parse(target);
    if (replace) {
      try (World source = from.openReadOnly(terminal)) {
        to.saves().saveOver(source, to.slot());
      }
    } else {
      from.saves().copy(from.slot(), to.saves(), to.slot());
    }
    try (World copy = to.openReadOnly(terminal)) {
      report
          .add("target", to.name())
          .add("revision", copy.revision())
          .add("content_hash", copy.contentHash())
          .print(
              terminal, "Copied revision " + copy.revision() + " of " + from + " to " + to + ".");
    }
  }
}
