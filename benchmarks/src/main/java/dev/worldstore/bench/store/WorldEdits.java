package dev.worldstore.bench.store;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.workload.Keys;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** worldstore, through its public API. */
public final class WorldEdits implements Store {
  public static final String SLOT = "bench";
  public static final WorldSpec SPEC = WorldSpec.of(Seed.parse("1"), "bench", 1);

  /** The defaults, and the workloads' block list. */
  public static final WorldOptions OPTIONS = WorldOptions.defaults().withBlocks(Workload.BLOCKS);

  private final Path saves;
  private final World world;
  private Change change;

  /** Opens or creates the world {@link #SLOT} in a folder of saves. */
  public WorldEdits(Path saves, WorldOptions options) {
    this.saves = saves;
    world = Saves.in(saves).openOrCreate(SLOT, SPEC, options);
  }

  /** Wraps a world that is not in a folder, and so cannot be weighed. */
  public WorldEdits(World world) {
    this.saves = null;
    this.world = world;
  }

  public static Path file(Path saves) {
    return saves.resolve(SLOT).resolve("world.db");
  }

  public World world() {
    return world;
  }

  /** Returns the change that was begun last. */
  public Change change() {
    return change;
  }

  @Override
  public void begin(String actor) {
    change = world.change(actor);
  }

  @Override
  public void set(int x, int y, int z, int block) {
    change.setBlock(x, y, z, block);
  }

  @Override
  public void fill(int minX, int minY, int minZ, int maxX, int maxY, int maxZ, int block) {
    change.fill(new Box(0, minX, minY, minZ, maxX, maxY, maxZ), block);
  }

  @Override
  public void commit() {
    change.commit();
  }

  @Override
  public void flush() {
    world.flush();
  }

  @Override
  public int load(long chunk, int[] cells) {
    return world.readBlocks(Keys.position(chunk).box()).applyEditsTo(cells);
  }

  @Override
  public long settledBytes() throws SQLException {
    world.care().compaction().run();
    return bytesOf("%") - journalBytes();
  }

  public long journalBytes() throws SQLException {
    return bytesOf("journal%");
  }

  /** Returns the bytes in the pages of the tables whose names match, and of their indexes. */
  public long bytesOf(String tables) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + file(saves));
        PreparedStatement query =
            db.prepareStatement(
                "SELECT sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name)"
                    + " WHERE aggregate = TRUE AND tbl_name LIKE ?")) {
      query.setString(1, tables);
      try (ResultSet sum = query.executeQuery()) {
        return sum.getLong(1);
      }
    }
  }

  @Override
  public void close() {
    world.close();
  }
}
