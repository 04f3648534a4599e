package dev.worldstore.cli.slots;

import dev.worldstore.Property;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.command.AnyText;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "create", description = "Create an empty world.")
public final class CreateCommand extends ReportCommand {
  public static final String NO_GENERATOR = "none";

  @Option(
      names = "--seed",
      preprocessor = AnyText.class,
      paramLabel = "S",
      description = "A number or text (default: random).")
  @Nullable String seedText;

  @Option(
      names = "--name",
      preprocessor = AnyText.class,
      paramLabel = "TEXT",
      description = "The name that a slot menu shows.")
  @Nullable String displayName;

  @Option(
      names = "--generator",
      paramLabel = "NAME",
      description = "The game's terrain generator (default: " + NO_GENERATOR + ").")
  String generator = NO_GENERATOR;

  @Option(
      names = "--generator-version",
      paramLabel = "N",
      description = "Its version (default: 1).")
  int generatorVersion = 1;

  @Option(
      names = "--settings",
      preprocessor = AnyText.class,
      paramLabel = "TEXT",
      description = "Its settings.")
  String settings = "";

  @Override
  protected void run(Terminal terminal) {
    Seed seed = seedText == null ? Seed.random() : Seed.parse(seedText);
    WorldSpec spec = new WorldSpec(seed, generator, generatorVersion, settings);
    World created = world().create(spec, terminal);
    try (created) {
      if (displayName != null) {
        created.change("console").set(Property.DISPLAY_NAME, displayName).commit();
      }
    } catch (WorldStoreException.Invalid badName) {
      world().delete();
      throw badName;
    }
    report.add("seed", seed.text()).add("seed_64", Long.toString(seed.value()));
    report.print(terminal, "Created " + world() + " with seed " + seed + ".");
  }
}
