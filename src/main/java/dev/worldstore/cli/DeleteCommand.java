package dev.worldstore.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "delete", description = "Delete a world and its backups, for good.")
final class DeleteCommand extends Subcommand {
  @Mixin WorldArgument world;
  @Mixin Report report;

  @Override
  void run(Terminal terminal) {
    WorldAddress address = world.address();
    address.saves().delete(address.slot());
    report.add("world", address.name()).print(terminal, "Deleted " + address + ".");
  }
}
