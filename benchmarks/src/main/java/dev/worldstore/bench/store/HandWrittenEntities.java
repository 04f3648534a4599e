package dev.worldstore.bench.store;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.sqlite.SQLiteConfig;

/**
 * What a game would write by hand: Jackson, and every ten ticks an upsert of the dirty rows in one
 * synced transaction. Like a world, it can find the mobs of a chunk.
 */
public final class HandWrittenEntities implements EntityStore {
  private static final int TICKS_A_SAVE = 10;

  private final ObjectMapper json =
      JsonMapper.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .build();
  private final ObjectWriter writer = json.writerFor(Mob.class);
  private final ObjectReader reader = json.readerFor(Mob.class);
  private final Map<String, Mob> dirty = new HashMap<>();
  private final Connection db;
  private final PreparedStatement upsert;
  private final PreparedStatement select;
  private int ticks;

  public HandWrittenEntities(Path folder) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setCacheSize(-32 << 10);
    config.setGetGeneratedKeys(false);
    db = config.createConnection("jdbc:sqlite:" + folder.resolve("mobs.db"));
    try (Statement setUp = db.createStatement()) {
      setUp.execute("CREATE TABLE mobs (id TEXT PRIMARY KEY, chunk_x INT, chunk_z INT, data TEXT)");
      setUp.execute("CREATE INDEX mobs_by_chunk ON mobs (chunk_x, chunk_z)");
    }
    db.setAutoCommit(false);
    upsert =
        db.prepareStatement(
            "INSERT INTO mobs VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET chunk_x = excluded.chunk_x, chunk_z = excluded.chunk_z, data = excluded.data");
    select = db.prepareStatement("SELECT data FROM mobs WHERE id = ?");
  }

  @Override
  public void put(String id, Mob mob) {
    dirty.put(id, mob);
  }

  @Override
  public void endTick() throws SQLException, IOException {
    if (++ticks % TICKS_A_SAVE == 0) {
      flush();
    }
  }

  @Override
  public void flush() throws SQLException, IOException {
    for (Map.Entry<String, Mob> each : dirty.entrySet()) {
      Mob mob = each.getValue();
      upsert.setString(1, each.getKey());
      upsert.setInt(2, (int) Math.floor(mob.x()) >> 4);
      upsert.setInt(3, (int) Math.floor(mob.z()) >> 4);
      upsert.setString(4, writer.writeValueAsString(mob));
      upsert.addBatch();
    }
    upsert.executeBatch();
    db.commit();
    dirty.clear();
  }

  @Override
  public Mob get(String id) throws SQLException, IOException {
    select.setString(1, id);
    try (ResultSet row = select.executeQuery()) {
      row.next();
      return reader.readValue(row.getBytes(1));
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
  }
}
