package dev.worldstore.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real server's log, repeated across the map. Neighbouring rows with one actor and time are one
 * change, so most changes hold one or two edits.
 */
final class ServerLog implements Workload {
  private static final String HEADER = "time,actor,x,y,z,block";
  private static final int COPIES_IN_A_ROW = 16;
  private static final int SPACING = 4096;

  private record Row(boolean startsChange, String actor, int x, int y, int z, int block) {}

  private final List<Row> rows = new ArrayList<>();

  ServerLog(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    if (lines.size() < 2 || !lines.get(0).equals(HEADER)) {
      throw new IOException(file + " must hold rows under the header " + HEADER);
    }
    Map<String, Integer> blocks = new HashMap<>();
    String lastStamp = "";
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", 6);
      String stamp = cells[0] + cells[1];
      blocks.putIfAbsent(cells[5], blocks.size());
      rows.add(
          new Row(
              !stamp.equals(lastStamp),
              cells[1].intern(),
              Integer.parseInt(cells[2]),
              Integer.parseInt(cells[3]),
              Integer.parseInt(cells[4]),
              blocks.get(cells[5])));
      lastStamp = stamp;
    }
    if (blocks.size() > BLOCK_KINDS) {
      throw new IOException(file + " has more than " + BLOCK_KINDS + " kinds of block");
    }
  }

  @Override
  public long play(long edits, Edits out) {
    long done = 0;
    for (int copy = 0; ; copy++) {
      int shiftX = copy % COPIES_IN_A_ROW * SPACING;
      int shiftZ = copy / COPIES_IN_A_ROW * SPACING;
      for (Row row : rows) {
        if (row.startsChange) {
          if (done > 0) {
            out.commit();
          }
          if (done >= edits) {
            return done;
          }
          out.begin(row.actor);
        }
        out.set(row.x + shiftX, row.y, row.z + shiftZ, row.block);
        done++;
      }
    }
  }
}
