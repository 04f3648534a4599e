package game;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.importer.Importer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Needs Flyway's scripts, Jackson's and jOOQ's reflection, and both native libraries. */
public final class Game {
  private record Purse(int coins, Optional<Instant> found, BlockPos at, Lining lining) {}

  private static final class Lining {
    private String cloth = "";
  }

  private static final RecordType<Purse> PURSES =
      RecordType.json("purse", 1, Purse.class).withIndex("rich", purse -> "yes");
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(List.of("air", "stone"));

  public static void main(String[] args) throws IOException, SQLException {
    LoggerFactory.getLogger("game").info("The game starts");
    Saves saves = Saves.in(Path.of("modular-saves"));
    save(saves);
    try (World world = saves.open("w", OPTIONS)) {
      System.out.println(world.blockName(world.getBlock(1, 0, 0)));
      Purse purse = world.repository(PURSES).find("rich", "yes").get("alice");
      System.out.println(List.of(purse.coins, purse.found, purse.at.z(), purse.lining.cloth));
      System.out.println(world.repository(Player.TYPE).get("alice").orElseThrow().health());
      System.out.println(world.care().backup().revision() == world.revision());
    }
    System.out.println(Importer.run(pyriteSave(), saves, "imported").imported());
  }

  private static void save(Saves saves) {
    int[] blocks = new int[ChunkPos.VOLUME];
    Arrays.setAll(blocks, cell -> cell % 3 % 2);
    Lining lining = new Lining();
    lining.cloth = "silk";
    try (World world = saves.create("w", WorldSpec.of(Seed.of(1), "hills", 1), OPTIONS)) {
      world
          .change("alice")
          .putChunks(ChunkPos.of(0, 0, 0).box(), blocks, StoredChunk.Origin.CHANGED)
          .put(
              PURSES,
              "alice",
              new Purse(90, Optional.of(Instant.EPOCH), BlockPos.of(1, 2, 3), lining))
          .put(Player.TYPE, "alice", Player.NEW.withHealth(7))
          .commit();
    }
  }

  private static Path pyriteSave() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:pyrite.db");
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE chunks (x, y, z, data)");
      sql.execute("CREATE TABLE dropped_items AS SELECT 1 AS voxel_id, 1 AS px, 2 AS py, 3 AS pz");
    }
    return Path.of("pyrite.db");
  }
}
