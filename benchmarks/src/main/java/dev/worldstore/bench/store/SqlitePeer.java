package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import org.sqlite.SQLiteConfig;

/** SQLite with a row for each block, in one of two layouts, written 256 rows to a statement. */
final class SqlitePeer implements Peer {
  private static final int ROWS = 256;

  private final boolean indexed;
  private final Path file;
  private final Connection db;
  private final PreparedStatement many;
  private final PreparedStatement one;
  private final PreparedStatement select;
  private final long[] keys = new long[ROWS];
  private final int[] blocks = new int[ROWS];
  private int waiting;

  /**
   * Opens the database in a folder.
   *
   * @param indexed a rowid table with a unique index, written in the game's order, as Craft does;
   *     else a table WITHOUT ROWID, written in the order of its key
   */
  SqlitePeer(Path folder, boolean indexed) throws SQLException {
    this.indexed = indexed;
    file = folder.resolve("blocks.db");
    SQLiteConfig config = new SQLiteConfig();
    config.setGetGeneratedKeys(false);
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setCacheSize(-64 * 1024);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    db = config.createConnection("jdbc:sqlite:" + file);
    execute("PRAGMA wal_autocheckpoint = 16000");
    String table = "CREATE TABLE IF NOT EXISTS block (chunk INTEGER, cell INTEGER, id INTEGER";
    if (indexed) {
      execute(table + ", UNIQUE (chunk, cell))");
    } else {
      execute(table + ", PRIMARY KEY (chunk, cell)) WITHOUT ROWID");
    }
    many = upsert(ROWS);
    one = upsert(1);
    select = db.prepareStatement("SELECT cell << 16 | id FROM block WHERE chunk = ?");
  }

  private PreparedStatement upsert(int rows) throws SQLException {
    return db.prepareStatement(
        "INSERT OR FAIL INTO block VALUES "
            + String.join(",", Collections.nCopies(rows, "(?,?,?)"))
            + " ON CONFLICT (chunk, cell) DO UPDATE SET id = excluded.id");
  }

  @Override
  public Batch newBatch() {
    return indexed ? new Batch.InOrder() : new Batch.ByChunk();
  }

  @Override
  public void save(Batch batch) throws Exception {
    execute("BEGIN IMMEDIATE");
    batch.forEach(
        (key, block) -> {
          keys[waiting] = key;
          blocks[waiting++] = block;
          if (waiting == ROWS) {
            insert(many, 0, ROWS);
            waiting = 0;
          }
        });
    for (int i = 0; i < waiting; i++) {
      insert(one, i, 1);
    }
    waiting = 0;
    execute("COMMIT");
  }

  private void insert(PreparedStatement statement, int from, int rows) throws SQLException {
    for (int row = 0; row < rows; row++) {
      statement.setLong(3 * row + 1, keys[from + row] >> 12);
      statement.setInt(3 * row + 2, (int) keys[from + row] & (Keys.CELLS - 1));
      statement.setInt(3 * row + 3, blocks[from + row]);
    }
    statement.executeUpdate();
  }

  @Override
  public int load(long chunk, int[] cells) throws SQLException {
    select.setLong(1, chunk);
    int count = 0;
    try (ResultSet rows = select.executeQuery()) {
      for (; rows.next(); count++) {
        int edit = rows.getInt(1);
        cells[edit >> 16] = edit & 0xffff;
      }
    }
    return count;
  }

  @Override
  public long settledBytes() throws SQLException {
    execute("VACUUM");
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
    return file.toFile().length();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = db.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
  }
}
