import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.importer.Importer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Imports each source, exports it to Anvil and imports that, all in one JVM. Arguments: a scratch
 * folder, then the sources. It prints each source with its export's folder, once that is whole.
 */
public final class RoundTrip {
  private static final WorldOptions OPTIONS = WorldOptions.defaults().withBackups(false);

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
      String format = Importer.run(source, saves, "first").format();
      AnvilExporter.run(saves, "first", exported, OPTIONS, STRICT);
      System.out.println(source + "\t" + exported);
      Importer.run(exported, saves, "again", OPTIONS, STRICT);
      try (World first = saves.openReadOnly("first");
          World again = saves.openReadOnly("again")) {
        checkSamples(source, again);
        // Any other source gains a level.dat, and a Polar world or a schematic its chunks' tags.
        boolean whole = format.equals("anvil") && !Files.isDirectory(source);
        if (whole && !first.contentHash().equals(again.contentHash())) {
          throw new AssertionError(source + " came back with another hash");
        }
      }
    }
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
