package dev.worldstore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The head, the metadata and the block names. */
final class HeadRows {
  private static final List<String> COLUMNS =
      List.of(
          "revision",
          "chain_hash",
          "content_hash",
          "history_floor",
          "redo_floor",
          "edit_count",
          "edited_chunk_count",
          "stored_chunk_count",
          "record_count",
          "attached_count",
          "operation_count",
          "last_saved",
          "last_played",
          "play_time",
          "last_id",
          "checksum");
  private static final String SELECT = "SELECT " + String.join(", ", COLUMNS) + " FROM head";
  private static final String UPSERT =
      "INSERT INTO head (id, "
          + String.join(", ", COLUMNS)
          + ") VALUES (1"
          + ", ?".repeat(COLUMNS.size())
          + ") ON CONFLICT (id) DO UPDATE SET ("
          + String.join(", ", COLUMNS)
          + ") = (excluded."
          + String.join(", excluded.", COLUMNS)
          + ")";

  private HeadRows() {}

  static long revision(Session db) {
    return present(db.first("SELECT revision FROM head", row -> row.getLong(1)));
  }

  static Head head(Session db) {
    return present(db.first(SELECT, HeadRows::readHead));
  }

  private static <T> T present(@Nullable T head) {
    if (head == null) {
      throw new WorldStoreException.Damaged("The world's head row is missing");
    }
    return head;
  }

  private static Head readHead(ResultSet row) throws SQLException {
    long[] n = new long[COLUMNS.size() - 1];
    for (int i = 0; i < n.length; i++) {
      n[i] = row.getLong(i + 1);
    }
    Checksums.check(
        row.getLong(COLUMNS.size()), Checksums.of(new byte[0], n), () -> "The world's head row");
    return new Head(
        new Mark(n[0], n[1], n[2]),
        n[3],
        n[4],
        new Head.Counts(n[5], n[6], n[7], n[8], n[9], n[10]),
        new Head.Usage(n[11], n[12], n[13], n[14]));
  }

  static void putHead(Session db, Head head) {
    Mark mark = head.mark();
    Head.Counts counts = head.counts();
    Head.Usage usage = head.usage();
    long[] numbers = {
      mark.revision(),
      mark.chainHash(),
      mark.contentHash(),
      head.historyFloor(),
      head.redoFloor(),
      counts.edits(),
      counts.editedChunks(),
      counts.storedChunks(),
      counts.records(),
      counts.attached(),
      counts.operations(),
      usage.lastSaved(),
      usage.lastPlayed(),
      usage.playTime(),
      usage.lastId()
    };
    Object[] values = new Object[COLUMNS.size()];
    Arrays.setAll(
        values, i -> i < numbers.length ? numbers[i] : Checksums.of(new byte[0], numbers));
    db.update(UPSERT, values);
  }

  static SortedMap<String, String> meta(Session db) {
    SortedMap<String, String> meta = new TreeMap<>();
    long[] chars = {0};
    db.list(
        "SELECT key, value, checksum FROM meta",
        row -> {
          String key = Checksums.text(row, 1);
          String value = Checksums.text(row, 2);
          Checksums.check(row.getLong(3), checksum(key, value), () -> "The metadata '" + key + "'");
          chars[0] += key.length() + value.length();
          // Changes built side by side may each have seen room, so the limit is not exact.
          if (chars[0] > 8L * Limits.META_CHARS) {
            throw new WorldStoreException.Damaged("The world's metadata is far past its limit");
          }
          meta.put(key, value);
          return key;
        });
    return meta;
  }

  static void putMeta(Session db, String key, @Nullable String value) {
    if (value == null) {
      db.update("DELETE FROM meta WHERE key = ?", key);
    } else {
      db.update(
          "INSERT INTO meta (key, value, checksum) VALUES (?, ?, ?)"
              + " ON CONFLICT (key) DO UPDATE SET value = excluded.value, checksum = excluded.checksum",
          key,
          value,
          checksum(key, value));
    }
  }

  static int checksum(String key, String value) {
    return Checksums.of(new ByteSink().text(key).text(value).toArray());
  }

  static Map<Integer, String> blockNames(Session db) {
    Map<Integer, String> names = new TreeMap<>();
    db.list(
        "SELECT id, name, checksum FROM block_names",
        row -> {
          long id = row.getLong(1);
          String name = Checksums.text(row, 2);
          Checksums.check(
              row.getLong(3),
              Checksums.of(name.getBytes(UTF_8), id),
              () -> "The name of block " + id);
          if (id < 1 || id > Limits.BLOCK_NAMES || name.length() > Limits.BLOCK_NAME_CHARS) {
            throw new WorldStoreException.Damaged(
                "Block " + id + " has an id or a name past the limits");
          }
          names.put((int) id, name);
          return id;
        });
    return names;
  }

  static void putBlockName(Session db, int id, String name) {
    db.update(
        "INSERT INTO block_names (id, name, checksum) VALUES (?, ?, ?)",
        id,
        name,
        Checksums.of(name.getBytes(UTF_8), id));
  }
}
