package dev.worldstore.cli.command;

import picocli.CommandLine.Parameters;

/** A command whose first argument is WORLD. */
public abstract class WorldCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "WORLD",
      description =
          "A slot's folder, such as saves/my-world; or jdbc:postgresql://host/db?user=u#slot.")
  String worldName;

  protected final WorldAddress world() {
    return WorldAddress.parse(worldName);
  }
}
