package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * PostgreSQL with a row for each block under one packed key. A batch is sorted, holds each block
 * once, and goes to the server as two binary arrays in one statement.
 */
public final class PostgresPeer implements Peer {
  private final Connection db;
  private final PreparedStatement upsert;
  private final PreparedStatement select;

  private PostgresPeer(Connection db) throws SQLException {
    this.db = db;
    try (Statement statement = db.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS block");
      statement.execute("CREATE TABLE block (key bigint PRIMARY KEY, id integer NOT NULL)");
    }
    upsert =
        db.prepareStatement(
            "INSERT INTO block SELECT * FROM unnest(?::bigint[], ?::integer[]) ON CONFLICT (key) DO UPDATE SET id = excluded.id");
    select = db.prepareStatement("SELECT key, id FROM block WHERE key BETWEEN ? AND ?");
  }

  /** Starts on an empty table. */
  public static Store create(String url) throws SQLException {
    return new WriteBehind(new PostgresPeer(connect(url)));
  }

  public static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url, null, System.getenv("PGPASSWORD"));
  }

  @Override
  public void save(Batch batch) throws Exception {
    LongArrayList keys = new LongArrayList();
    IntArrayList blocks = new IntArrayList();
    batch.forEach(
        (key, block) -> {
          keys.add(key);
          blocks.add(block);
        });
    upsert.setObject(1, keys.toLongArray());
    upsert.setObject(2, blocks.toIntArray());
    upsert.executeUpdate();
  }

  @Override
  public int load(long chunk, int[] cells) throws SQLException {
    select.setLong(1, Keys.block(chunk, 0));
    select.setLong(2, Keys.block(chunk, Keys.CELLS - 1));
    int count = 0;
    try (ResultSet rows = select.executeQuery()) {
      for (; rows.next(); count++) {
        cells[(int) rows.getLong(1) & (Keys.CELLS - 1)] = rows.getInt(2);
      }
    }
    return count;
  }

  @Override
  public long settledBytes() throws SQLException {
    try (Statement statement = db.createStatement();
        ResultSet size = statement.executeQuery("SELECT pg_total_relation_size('block')")) {
      size.next();
      return size.getLong(1);
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
  }
}
