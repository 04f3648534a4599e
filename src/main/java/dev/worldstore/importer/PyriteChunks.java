package dev.worldstore.importer;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Writes the rows of Pyrite's chunks table, in either schema, to a world. */
final class PyriteChunks {
  private static final int SIDE = 48;
  private static final int VOLUME = SIDE * SIDE * SIDE;
  private static final int MAX_POSITION = Integer.MAX_VALUE / SIDE - 1;

  private final World world;
  private final Tally tally;
  private final int[] blockIds = new int[256];
  private final int[] blocks = new int[VOLUME];

  PyriteChunks(World world, Tally tally) {
    this.world = world;
    this.tally = tally;
    Arrays.fill(blockIds, World.NO_BLOCK);
  }

  static boolean fit(Set<String> columns) {
    return columns.containsAll(List.of("x", "y", "z"))
        && (columns.contains("data") || columns.contains("voxel_data"));
  }

  void copy(Map<String, Object> row, Path file) {
    String where = file + ", chunk " + row.get("x") + "," + row.get("y") + "," + row.get("z");
    try {
      int x = corner(row, "x");
      int y = corner(row, "y");
      int z = corner(row, "z");
      Box box = Box.of(x, y, z, x + SIDE - 1, y + SIDE - 1, z + SIDE - 1);
      translate(inflate(row.getOrDefault("data", row.get("voxel_data")), "blocks"));
      Change change =
          Source.changeAt(world, row.get("timestamp") instanceof Number n ? n.longValue() : 0);
      boolean generated = row.get("generated") instanceof Number n && n.intValue() == 1;
      change.putChunks(
          box, blocks, generated ? StoredChunk.Origin.GENERATED : StoredChunk.Origin.CHANGED);
      putLight(change, box, row.getOrDefault("lightmap", row.get("lightmap_data")), where);
      change.commit();
      tally.imported(Tally.CHUNKS, 1);
    } catch (Unreadable e) {
      tally.problem(Tally.CHUNKS, where, e);
    }
  }

  private void putLight(Change change, Box box, @Nullable Object blob, String where) {
    try {
      if (blob != null) {
        change.putLayer(box, "light", inflate(blob, "light"));
        tally.imported("chunks_with_light", 1);
      }
    } catch (Unreadable e) {
      tally.problem("light", where, e);
    }
  }

  private void translate(byte[] voxels) {
    for (int i = 0; i < VOLUME; i++) {
      int voxel = voxels[i] & 0xff;
      if (blockIds[voxel] == World.NO_BLOCK) {
        blockIds[voxel] = world.blockId(PyriteValues.name(voxel, tally));
      }
      blocks[i] = blockIds[voxel];
    }
  }

  private static int corner(Map<String, Object> row, String axis) throws Unreadable {
    int position = PyriteValues.integer(row.get(axis), axis);
    if (position < -MAX_POSITION || position > MAX_POSITION) {
      throw new Unreadable("its blocks have no 32-bit coordinates");
    }
    return position * SIDE;
  }

  private static byte[] inflate(@Nullable Object value, String what) throws Unreadable {
    if (!(value instanceof byte[] blob)) {
      throw new Unreadable("it has no blob of " + what);
    }
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(blob))) {
      byte[] cells = new byte[VOLUME];
      if (in.readNBytes(cells, 0, VOLUME) != VOLUME || in.read() >= 0) {
        throw new Unreadable("it does not have 48x48x48 cells of " + what);
      }
      return cells;
    } catch (IOException e) {
      throw new Unreadable("its " + what + " cannot be decompressed (" + e.getMessage() + ")");
    }
  }
}
