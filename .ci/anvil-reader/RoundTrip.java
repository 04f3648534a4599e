import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.importer.Importer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Imports each source, exports it to Anvil and imports that, all in one JVM. Arguments: a scratch
 * folder, then the sources. It prints each source with its export's folder, once that is whole.
 */
public final class RoundTrip {
  private static final WorldOptions OPTIONS = WorldOptions.defaults().withBackups(false);

  /** How many block entities and entities each Polar world and schematic has. */
  private static final Map<String, Integer> RECORDS =
      Map.of(
          "blocksumo.polar",
          4,
          "castle.polar",
          7,
          "lobby-v2.polar",
          97,
          "v1.schem",
          0,
          "v2.schem",
          1,
          "v3.schem",
          2);

  private static final Importer.Listener STRICT =
      new Importer.Listener() {
        @Override
        public void onProblem(String problem) {
          throw new AssertionError(problem);
        }
      };

  public static void main(String[] args) throws IOException {
    Path scratch = Path.of(args[0]);
    for (int i = 1; i < args.length; i++) {
      Path source = Path.of(args[i]);
      Saves saves = Saves.in(scratch.resolve("saves-" + i));
      Path exported = scratch.resolve("export-" + i);
      Importer.run(source, saves, "first");
      AnvilExporter.run(saves, "first", exported, OPTIONS, STRICT);
      System.out.println(source + "\t" + exported);
      Importer.run(exported, saves, "again", OPTIONS, STRICT);
      try (World first = saves.openReadOnly("first");
          World again = saves.openReadOnly("again")) {
        checkSamples(source, again);
        // Only the zipped world is whole. The others gain a level.dat, which changes the hash.
        if (source.toString().endsWith(".zip")) {
          if (!first.contentHash().equals(again.contentHash())) {
            throw new AssertionError(source + " came back with another hash");
          }
        } else if (!Files.isDirectory(source)) {
          // compare.js does this for the folders.
          checkRecords(source, first, again);
        }
      }
    }
  }

  private static void checkRecords(Path source, World first, World again) {
    List<String> before = records(first);
    List<String> after = records(again);
    if (before.size() != RECORDS.getOrDefault(source.getFileName().toString(), -1)) {
      throw new AssertionError(source + " gave " + before.size() + " block entities and entities");
    }
    if (!after.equals(before)) {
      throw new AssertionError(
          source + " went out with " + before + " and came back with " + after);
    }
  }

  /** Without their ids, as an entity that has no UUID gets a number. */
  private static List<String> records(World world) {
    return world.rawRecords(null, (int) world.info().records() + 1).stream()
        .filter(record -> List.of("block_entity", "entity").contains(record.key().type()))
        .map(record -> record.attachedTo() + " " + record.json())
        .sorted()
        .toList();
  }

  /** Each line after the first is x, y, z and a block, as another decoder read them. */
  private static void checkSamples(Path source, World world) throws IOException {
    Path samples =
        Files.isDirectory(source)
            ? source.resolve("expected.csv")
            : Path.of(source.toString().replaceFirst("\\.\\w+$", ".expected.csv"));
    List<String> lines = Files.readAllLines(samples);
    for (String line : lines.subList(1, lines.size())) {
      String[] row = line.replace("\"", "").split(",", 4);
      int block =
          world.getBlock(
              Integer.parseInt(row[0]), Integer.parseInt(row[1]), Integer.parseInt(row[2]));
      String name = block == World.NO_BLOCK ? "" : world.blockName(block);
      if (!name.equals(row[3])) {
        throw new AssertionError(source + " came back with " + name + " at " + line);
      }
    }
  }
}
