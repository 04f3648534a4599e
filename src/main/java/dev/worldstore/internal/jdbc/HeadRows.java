package dev.worldstore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The head, the metadata and the block names. */
final class HeadRows {
  private static final Select META = new Select(SqlTable.META, "true");
  private static final Select META_ITEM = new Select("value", SqlTable.META, "key = ?");
  private static final Select BLOCK_NAMES = new Select(SqlTable.BLOCK_NAMES, "true");
  private static final Select REVISION = new Select("revision", SqlTable.HEAD, "true");
  private static final Select HEAD =
      new Select(SqlTable.names("", SqlTable.HEAD.nonKey()), SqlTable.HEAD, "true");

  /** The head's columns between its id and its checksum. */
  private static final int NUMBERS = 15;

  private HeadRows() {}

  static long revision(Session db) {
    return present(db.list(REVISION, row -> row.getLong(1)));
  }

  static Head head(Session db) {
    return present(db.list(HEAD, HeadRows::readHead));
  }

  private static <T> T present(List<T> rows) {
    if (rows.isEmpty()) {
      throw new WorldStoreException.Damaged("The world's head row is missing");
    }
    return rows.get(0);
  }

  private static Head readHead(ResultSet row) throws SQLException {
    long[] n = new long[NUMBERS];
    for (int i = 0; i < n.length; i++) {
      n[i] = row.getLong(i + 1);
    }
    Checksums.check(
        row.getLong(NUMBERS + 1), Checksums.of(new byte[0], n), () -> "The world's head row");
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
    Object[] row = new Object[NUMBERS + 2];
    row[0] = 1;
    for (int i = 0; i < NUMBERS; i++) {
      row[i + 1] = numbers[i];
    }
    row[NUMBERS + 1] = Checksums.of(new byte[0], numbers);
    db.upsertOne(SqlTable.HEAD, row);
  }

  static SortedMap<String, String> meta(Session db) {
    SortedMap<String, String> meta = new TreeMap<>();
    long[] chars = {0};
    db.forEach(
        META,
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
        });
    return meta;
  }

  /** It checks no checksum, so that a bad row cannot stop the batch that replaces it. */
  static @Nullable String meta(Session db, String key) {
    List<String> found = db.list(META_ITEM, row -> Checksums.text(row, 1), key);
    return found.isEmpty() ? null : found.get(0);
  }

  static void putMeta(Session db, String key, @Nullable String value) {
    if (value == null) {
      db.deleteOne(SqlTable.META, key);
    } else {
      db.upsertOne(SqlTable.META, key, value, checksum(key, value));
    }
  }

  static int checksum(String key, String value) {
    return Checksums.of(new ByteSink().text(key).text(value).toArray());
  }

  static Map<Integer, String> blockNames(Session db) {
    Map<Integer, String> names = new TreeMap<>();
    db.forEach(
        BLOCK_NAMES,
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
        });
    return names;
  }

  static void putBlockName(Session db, int id, String name) {
    db.upsertOne(SqlTable.BLOCK_NAMES, id, name, Checksums.of(name.getBytes(UTF_8), id));
  }
}
