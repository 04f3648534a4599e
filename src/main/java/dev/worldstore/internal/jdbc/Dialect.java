package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.storage.RecordWrite;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The hot statements, as one backend writes them. They are all that opening a world, reading by key
 * and saving a batch need, so none of those waits for jOOQ to load. Every other query is rendered
 * by {@link Jooq}.
 *
 * <p>A key or a row is an array of values in the order of its table's columns. The rows of one call
 * have distinct keys.
 */
public interface Dialect {
  /** The look-ups that take a list of keys. */
  enum Lookup {
    /** From a chunk's key to {@code checksum, data} of its edits. */
    EDITS,
    /**
     * From a chunk's key and a highest y to {@code chunk_y, checksum, data, saved_at, generated} of
     * the stored chunks from that one up.
     */
    CHUNK_STACKS,
    /** From a chunk's key to {@code type, id, x, y, z} of the records attached to its blocks. */
    ATTACHED,
    /** From the key of a save point's row to its {@code checksum} and the length of its data. */
    POINT_KEYS,
    /** From the key of a save point's row to its {@code checksum, data}. */
    POINT_ROWS,
    /**
     * From a record's key to its row, in the order of the keys. The rows may end once their values
     * and index keys add up to {@link StorageReader#RECORD_PAGE_BYTES}.
     */
    RECORDS
  }

  /** Receives the rows of a look-up. */
  interface Found {
    /** Reads a row that was found for the key at an index, and returns whether to go on. */
    boolean read(int index, ResultSet row) throws SQLException;
  }

  /** Returns the text of a query, confined to the session's world. */
  String sql(Select select);

  /** Looks up {@code count} keys. A backend may add columns after those that are promised. */
  void lookUp(Session db, Lookup lookup, int count, IntFunction<Object[]> keys, Found found)
      throws SQLException;

  /** Inserts {@code count} rows, or replaces those that have their keys. */
  void upsert(Session db, SqlTable table, int count, IntFunction<@Nullable Object[]> rows)
      throws SQLException;

  /**
   * Updates records of which only the values and the positions within a chunk have changed, so that
   * no index is touched. Returns false if they must be upserted: because a row was not there, or
   * because the database notices by itself that the indexes stay the same.
   */
  default boolean updateRecords(Session db, List<RecordWrite> writes) throws SQLException {
    return false;
  }

  /** Deletes the rows that have these keys. */
  void delete(Session db, SqlTable table, List<Object[]> keys) throws SQLException;

  /** Returns the builder of all other queries. The first call in a JVM loads jOOQ. */
  Jooq jooq();
}
