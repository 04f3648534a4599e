package dev.worldstore.cli.slots;

import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.command.WorldArgument;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "delete", description = "Delete a world and its backups, for good.")
public final class DeleteCommand extends Subcommand {
  @Mixin WorldArgument world;
  @Mixin Report report;

  @Override
  protected void run(Terminal terminal) {
    WorldAddress address = world.address();
    address.saves().delete(address.slot());
    report.add("world", address.name()).print(terminal, "Deleted " + address + ".");
  }
}
