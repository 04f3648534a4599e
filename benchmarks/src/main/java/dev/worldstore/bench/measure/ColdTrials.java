package dev.worldstore.bench.measure;

import dev.worldstore.ChunkPos;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The first thing that a JVM does. Each takes a folder of saves, and reports "ms". */
final class ColdTrials {
  private static final int HEIGHT = 1024;
  private static final String BLOCK = "game:block_1";

  private ColdTrials() {}

  /** Sets the block that these trials read back, far above any workload. */
  static void plant(World world) {
    world.change("server").setBlock(0, HEIGHT, 0, world.blockId(BLOCK)).commit();
  }

  /** Opens a world for writing, and reads a chunk. */
  public static final class Open implements Trial {
    @Override
    public void run(Fork fork) {
      long start = System.nanoTime();
      try (World world = Saves.in(fork.path(0)).open(WorldEdits.SLOT)) {
        int block = world.readBlocks(ChunkPos.of(0, HEIGHT / 16, 0).box()).getBlock(0, HEIGHT, 0);
        fork.report("ms", Fork.secondsSince(start) * 1e3);
        Fork.check("The planted block", BLOCK, world.blockName(block));
      }
    }
  }

  /** Lists the worlds. */
  public static final class Listing implements Trial {
    @Override
    public void run(Fork fork) {
      long start = System.nanoTime();
      List<Slot> slots = Saves.in(fork.path(0)).list();
      fork.report("ms", Fork.secondsSince(start) * 1e3);
      Fork.check("Worlds", fork.path(0).toFile().list().length, slots.size());
      slots.forEach(slot -> Fork.check(slot.id(), 1L, slot.info().orElseThrow().edits()));
    }
  }

  /** Opens each world's file with the driver alone, and reads that chunk's row. */
  public static final class BareOpen implements Trial {
    private static final String QUERY =
        "SELECT data FROM edit_rows WHERE (dimension, chunk_x, chunk_z, chunk_y) = (0, 0, 0, "
            + HEIGHT / 16
            + ")";

    @Override
    public void run(Fork fork) throws SQLException {
      long start = System.nanoTime();
      for (String slot : fork.path(0).toFile().list()) {
        String file = fork.path(0).resolve(slot).resolve("world.db").toString();
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:".concat(file));
            Statement statement = db.createStatement();
            ResultSet row = statement.executeQuery(QUERY)) {
          Fork.check("The planted run's bytes", 4, row.getBytes(1).length);
        }
      }
      fork.report("ms", Fork.secondsSince(start) * 1e3);
    }
  }
}
