package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The tables that hold a world, with the columns that every backend has. The key comes first. */
public enum SqlTable {
  HEAD(
      "head",
      1,
      List.of(
          numbers("id", "revision", "chain_hash", "content_hash", "history_floor", "redo_floor"),
          numbers("edit_count", "edited_chunk_count", "stored_chunk_count"),
          numbers("record_count", "attached_count", "operation_count"),
          numbers("last_saved", "last_played", "play_time", "last_id", "checksum"))),
  META("meta", 1, List.of(texts("key", "value"), numbers("checksum"))),
  BLOCK_NAMES("block_names", 1, List.of(numbers("id"), texts("name"), numbers("checksum"))),
  EDITS("edit_rows", 4, List.of(chunk(), numbers("checksum"), blob("data"))),
  CHUNKS(
      "chunk_rows",
      4,
      List.of(chunk(), numbers("checksum"), blob("data"), numbers("saved_at", "generated"))),
  RECORDS(
      "record_rows",
      2,
      List.of(
          texts("type", "id"),
          numbers("version", "attached"),
          chunk(),
          columns(Type.REAL, "x", "y", "z"),
          texts("parent_type", "parent_id"),
          blob("index_keys"),
          numbers("digest", "checksum"),
          texts("data"),
          blob("bytes"))),
  RECORD_KEYS("record_keys", 3, List.of(texts("type", "key", "id"))),
  SAVE_POINTS(
      "save_point_rows",
      2,
      List.of(numbers("point"), texts("key"), numbers("checksum"), blob("data"))),
  HISTORY_INDEX(
      "journal_cells",
      5,
      List.of(
          numbers("dimension", "cell_x", "cell_z", "cell_y", "segment", "chunks"), blob("spots"))),
  ACTOR_INDEX("journal_actors", 2, List.of(texts("actor"), numbers("span"))),
  JOURNAL_CHANGES(Log.CHANGES),
  JOURNAL_EDITS(Log.EDITS),
  JOURNAL_DISPLACED(Log.DISPLACED),
  JOURNAL_ITEMS(Log.ITEMS),
  JOURNAL_VERSIONS(Log.VERSIONS),
  KEY_INDEX("journal_keys", 2, List.of(numbers("key", "segment"))),
  HOLDERS("record_items", 3, List.of(texts("item", "type", "id"))),
  JOURNAL_REDO(Log.REDO),
  OPERATIONS(Log.OPERATIONS);

  /** What a column holds. */
  public enum Type {
    INTEGER,
    REAL,
    TEXT,
    BLOB
  }

  /** A column of a table. */
  public record Column(String name, Type type) {}

  private final String sqlName;
  private final int keySize;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Column> columns;

  SqlTable(Log log) {
    this(
        log.table(),
        1,
        List.of(
            numbers("id", "last_revision", "min_time", "max_time", "items", "checksum"),
            blob("data")));
  }

  SqlTable(String sqlName, int keySize, List<List<Column>> groups) {
    this.sqlName = sqlName;
    this.keySize = keySize;
    List<Column> all = new ArrayList<>();
    for (List<Column> group : groups) {
      all.addAll(group);
    }
    columns = List.copyOf(all);
  }

  static SqlTable of(Log log) {
    return switch (log) {
      case CHANGES -> JOURNAL_CHANGES;
      case EDITS -> JOURNAL_EDITS;
      case DISPLACED -> JOURNAL_DISPLACED;
      case ITEMS -> JOURNAL_ITEMS;
      case VERSIONS -> JOURNAL_VERSIONS;
      case REDO -> JOURNAL_REDO;
      case OPERATIONS -> OPERATIONS;
    };
  }

  public String sqlName() {
    return sqlName;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<Column> key() {
    return columns.subList(0, keySize);
  }

  public List<Column> nonKey() {
    return columns.subList(keySize, columns.size());
  }

  /** Returns the columns' names as a list in SQL, each with a prefix such as {@code excluded.}. */
  public static String names(String prefix, List<Column> columns) {
    StringJoiner names = new StringJoiner(", ");
    for (Column column : columns) {
      names.add(prefix + column.name);
    }
    return names.toString();
  }

  /** Returns the action of an upsert that meets a row with its key. */
  public String onConflict() {
    return nonKey().isEmpty()
        ? "DO NOTHING"
        : "DO UPDATE SET (" + names("", nonKey()) + ") = (" + names("excluded.", nonKey()) + ")";
  }

  private static List<Column> chunk() {
    return numbers("dimension", "chunk_x", "chunk_z", "chunk_y");
  }

  private static List<Column> numbers(String... names) {
    return columns(Type.INTEGER, names);
  }

  private static List<Column> texts(String... names) {
    return columns(Type.TEXT, names);
  }

  private static List<Column> blob(String name) {
    return columns(Type.BLOB, name);
  }

  private static List<Column> columns(Type type, String... names) {
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      columns.add(new Column(name, type));
    }
    return columns;
  }
}
