package dev.worldstore.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command whose first argument is WORLD. */
public abstract class WorldCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "WORLD",
      description =
          "A slot's folder, such as saves/my-world; or jdbc:postgresql://host/db?user=u#slot.")
  protected String worldName;

  private @Nullable WorldAddress world;

  protected final WorldAddress world() {
    if (world == null) {
      world = WorldAddress.parse(worldName);
    }
    return world;
  }
}
