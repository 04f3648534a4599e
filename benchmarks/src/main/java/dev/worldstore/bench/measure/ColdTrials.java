package dev.worldstore.bench.measure;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import java.io.IOException;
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

  /** Opens a world and reads a player. It also takes whether the options name the player's type. */
  public static final class FirstPlayer implements Trial {
    @Override
    public void run(Fork fork) {
      long start = System.nanoTime();
      WorldOptions options = WorldOptions.defaults();
      if (Boolean.parseBoolean(fork.text(1))) {
        options = options.withRecordTypes(Player.TYPE);
      }
      try (World world = Saves.in(fork.path(0)).open("world1", options)) {
        Player player = world.get(Player.TYPE, "saved").orElseThrow();
        fork.report("ms", Fork.secondsSince(start) * 1e3);
        Fork.check("The player", Player.NEW, player);
      }
    }
  }

  /** Reads that player with the driver alone, and has Jackson bind it to a record. */
  public static final class BarePlayer implements Trial {
    private static final String QUERY =
        "SELECT data FROM record_rows WHERE type = 'player' AND id = 'saved'";

    record Stack(int slot, String item, int count) {}

    record Saved(double x, double y, double z, double health, List<Stack> items) {}

    @Override
    public void run(Fork fork) throws SQLException, IOException {
      long start = System.nanoTime();
      String file = fork.path(0).resolve("world1").resolve("world.db").toString();
      try (Connection db = DriverManager.getConnection("jdbc:sqlite:".concat(file));
          Statement statement = db.createStatement();
          ResultSet row = statement.executeQuery(QUERY)) {
        Saved player =
            new ObjectMapper()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(row.getBytes(1), Saved.class);
        fork.report("ms", Fork.secondsSince(start) * 1e3);
        Fork.check("The player's health", 20.0, player.health);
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
