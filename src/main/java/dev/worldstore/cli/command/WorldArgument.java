package dev.worldstore.cli.command;

import picocli.CommandLine.Parameters;

/** The mixin of commands whose first argument is WORLD. */
public final class WorldArgument {
  @Parameters(
      index = "0",
      paramLabel = "WORLD",
      description =
          "A slot's folder, such as saves/my-world; or jdbc:postgresql://host/db?user=u#slot.")
  public String text;

  public WorldAddress address() {
    return WorldAddress.parse(text);
  }
}
