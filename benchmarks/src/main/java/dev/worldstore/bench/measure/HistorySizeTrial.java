package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Saves a server's log with its own times, flushing each change. It takes the file and a row limit.
 */
public final class HistorySizeTrial implements Trial {
  @Override
  public void run(Fork fork) throws Exception {
    List<String[]> rows =
        Files.readAllLines(fork.path(0)).stream()
            .skip(1)
            .limit(fork.number(1))
            .map(line -> line.split(",", 6))
            .toList();
    try (WorldEdits store = new WorldEdits(fork.folder(), WorldOptions.defaults())) {
      World world = store.world();
      Map<String, String> blocks = new HashMap<>();
      long edits = 0;
      for (int i = 0; i < rows.size(); ) {
        String[] first = rows.get(i);
        Change change = world.change(first[1], Instant.parse(first[0]));
        for (; i < rows.size() && stamp(rows.get(i)).equals(stamp(first)); i++) {
          String[] row = rows.get(i);
          change.setBlock(
              Integer.parseInt(row[2]),
              Integer.parseInt(row[3]),
              Integer.parseInt(row[4]),
              world.blockId(row[5]));
          edits += row[5].equals(blocks.put(row[2] + "," + row[3] + "," + row[4], row[5])) ? 0 : 1;
        }
        change.commit();
        world.flush();
      }
      long listed = world.history().edits(History.Filter.all(), History.Order.OLDEST_FIRST).count();
      Fork.check("Edits in history", edits, listed);
      fork.report("edits", (double) edits);
      fork.report("bytes", (double) store.journalBytes());
      fork.report("index bytes", (double) store.bytesOf("journal_cells"));
    }
  }

  private static String stamp(String[] row) {
    return row[0] + row[1];
  }
}
