package dev.worldstore.cli.blocks;

import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.cli.command.WorldCommand;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Coordinates;
import dev.worldstore.cli.input.CsvInput;
import dev.worldstore.cli.input.CsvSource;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "get",
    customSynopsis = {
      "worldstore get WORLD X Y Z [OPTIONS]",
      "   or: worldstore get WORLD --points FILE [OPTIONS]"
    },
    description = {
      "Print the block at a position, or at each position of a CSV file.",
      "The name is empty where the world stores no block: generated terrain is known only to the"
          + " game."
    })
public final class GetCommand extends WorldCommand {
  private static final int MAX_RECENT_CHUNKS = 512;
  private static final List<String> COLUMNS = List.of("x", "y", "z", "block");

  @Parameters(
      index = "1..*",
      paramLabel = "X Y Z",
      hideParamSyntax = true,
      description = "A block's position.")
  List<String> position = new ArrayList<>();

  @Option(
      names = "--points",
      paramLabel = "FILE",
      description =
          "CSV with the columns x, y, z and optionally dimension; - is standard input. The answer"
              + " is CSV x,y,z,block in the same order.")
  @Nullable String points;

  @Option(names = "--dimension", paramLabel = "D", description = Dimension.HELP)
  Dimension dimension = Dimension.DEFAULT;

  @Option(names = "--encoding", paramLabel = "NAME", description = CsvInput.ENCODING_HELP)
  @Nullable Charset encoding;

  @Mixin TableFormat format;

  private final Map<ChunkPos, Blocks> recentChunks = new LinkedHashMap<>();

  @Override
  protected void run(Terminal terminal) throws IOException {
    if (position.size() != (points == null ? 3 : 0)) {
      throw wrongUsage("Give either the three coordinates X Y Z, or --points FILE");
    }
    int[] at = position.stream().mapToInt(this::coordinate).toArray();
    try (World opened = world().openReadOnly(terminal)) {
      if (points == null) {
        printOne(terminal, opened, at[0], at[1], at[2]);
      } else {
        printAll(terminal, opened, points);
      }
    }
  }

  private int coordinate(String text) {
    try {
      return Coordinates.wholeNumber(text);
    } catch (BadInput e) {
      throw wrongUsage("The coordinate " + e.getMessage());
    }
  }

  private void printOne(Terminal terminal, World opened, int x, int y, int z) {
    String block = blockName(opened, dimension, x, y, z);
    if (format.wasChosen()) {
      Table table = format.start(terminal, COLUMNS);
      table.add(x, y, z, block);
      table.finish();
      return;
    }
    terminal.println(Text.of(block));
    if (block == null && terminal.interactive()) {
      terminal.note("No block is stored there.");
    }
  }

  private void printAll(Terminal terminal, World opened, String file) throws IOException {
    try (CsvSource source = CsvSource.open(terminal, file, "Reading")) {
      if (terminal.showsResults()) {
        source.hideProgress();
      }
      CsvInput csv = new CsvInput(source, source.name(), encoding, List.of("x", "y", "z"));
      int columnX = csv.column("x");
      int columnY = csv.column("y");
      int columnZ = csv.column("z");
      int columnDimension = csv.column("dimension");
      Table table = format.start(terminal, COLUMNS, TableFormat.Format.CSV);
      while (csv.next()) {
        int x = csv.value(columnX, Coordinates::wholeNumber);
        int y = csv.value(columnY, Coordinates::wholeNumber);
        int z = csv.value(columnZ, Coordinates::wholeNumber);
        Dimension in = csv.value(columnDimension, Dimension::parse, dimension);
        table.add(x, y, z, blockName(opened, in, x, y, z));
      }
      table.finish();
    }
  }

  /** Reads by the chunk: each call to a read-only world asks the database for its revision. */
  private @Nullable String blockName(World opened, Dimension in, int x, int y, int z) {
    ChunkPos chunk = new BlockPos(in.id(), x, y, z).chunk();
    int block =
        recentChunks.computeIfAbsent(chunk, at -> opened.readBlocks(at.box())).getBlock(x, y, z);
    if (recentChunks.size() > MAX_RECENT_CHUNKS) {
      recentChunks.remove(recentChunks.keySet().iterator().next());
    }
    return block == World.NO_BLOCK ? null : opened.blockName(block);
  }
}
