package dev.worldstore.cli.slots;

import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Terminal;
import picocli.CommandLine.Command;

@Command(name = "delete", description = "Delete a world and its backups, for good.")
public final class DeleteCommand extends ReportCommand {
  @Override
  protected void run(Terminal terminal) {
    world().delete();
    report.print(terminal, "Deleted " + world() + ".");
  }
}
