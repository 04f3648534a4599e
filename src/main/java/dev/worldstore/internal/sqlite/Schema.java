package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.sqlite.jdbc4.JDBC4Connection;

/** The tables, indexes, views and triggers of a database, as SQLite lists them. */
final class Schema {
  /** How much of a definition is read: more than any of the store's own has. */
  static final int SQL_CHARS = 8192;

  /** A key stays only where it orders the rows: in a table WITHOUT ROWID, or as the row id. */
  private static final String BARE_TABLES =
      """
      SELECT t.name, format('CREATE TABLE %s (%s%s)%s', t.name,
        group_concat(c.name || ' ' || c.type, ', ' ORDER BY c.cid),
        iif(t.wr OR (max(c.pk) = 1 AND max(c.pk AND c.type = 'INTEGER')),
          ', PRIMARY KEY (' || group_concat(iif(c.pk, c.name, NULL), ', ' ORDER BY c.pk) || ')', ''),
        iif(t.wr, ' WITHOUT ROWID', ''))
      FROM pragma_table_list t, pragma_table_info(t.name) c
      WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT LIKE 'sqlite%' GROUP BY t.name""";

  private static final Map<Integer, Schema> EXPECTED = new ConcurrentHashMap<>();

  /** One object. Names are in lower case, since SQLite ignores the case of ASCII letters. */
  record Item(String type, String name, String table, String sql) {
    /** A script's line ends depend on where the jar was built. */
    boolean sameAs(@Nullable Item other) {
      return other != null && sql.replace("\r", "").equals(other.sql.replace("\r", ""));
    }
  }

  private final Map<String, Item> items = new LinkedHashMap<>();

  private Schema() {}

  static Schema of(Connection connection) throws SQLException {
    Schema schema = new Schema();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT substr(type, 1, 9), substr(name, 1, 255), substr(tbl_name, 1, 255),"
                    + " substr(sql, 1, "
                    + SQL_CHARS
                    + ") FROM main.sqlite_schema")) {
      for (int count = 1; rows.next(); count++) {
        if (count > Limits.SCHEMA_OBJECTS) {
          throw new WorldStoreException.UnsupportedFormat(
              "The database has more than "
                  + Limits.SCHEMA_OBJECTS
                  + " tables, indexes, views and triggers, which no world has");
        }
        Item item =
            new Item(
                lower(rows.getString(1)),
                lower(rows.getString(2)),
                lower(rows.getString(3)),
                requireNonNullElse(rows.getString(4), ""));
        // A trigger may share its name with anything, and a cut name with another.
        boolean plain = !item.type.equals("trigger") && !schema.items.containsKey(item.name);
        schema.items.put(plain ? item.name : count + " " + item.name, item);
      }
    }
    return schema;
  }

  /** Returns what the scripts make, up to a version. They run in memory, without Flyway. */
  static Schema expected(int version) {
    return EXPECTED.computeIfAbsent(version, unused -> inMemory(version, Schema::of));
  }

  /** Returns a version's tables, defined with only what it takes to read their rows in order. */
  static List<Item> tablesWithoutIndexes(int version) {
    return inMemory(
        version,
        memory -> {
          List<Item> tables = new ArrayList<>();
          try (Statement statement = memory.createStatement();
              ResultSet rows = statement.executeQuery(BARE_TABLES)) {
            while (rows.next()) {
              tables.add(
                  new Item("table", rows.getString(1), rows.getString(1), rows.getString(2)));
            }
          }
          return tables;
        });
  }

  private interface Reader<R> {
    R read(Connection connection) throws SQLException;
  }

  private static <R> R inMemory(int version, Reader<R> reader) {
    try (Connection memory =
            new JDBC4Connection("jdbc:sqlite::memory:", ":memory:", new Properties());
        Statement statement = memory.createStatement()) {
      for (String script : Format.SCRIPTS.names().subList(0, version)) {
        statement.executeUpdate(Format.SCRIPTS.text(script));
      }
      return reader.read(memory);
    } catch (SQLException e) {
      throw new WorldStoreException("The store's own migrations failed: " + e.getMessage(), e);
    }
  }

  Collection<Item> items() {
    return items.values();
  }

  @Nullable Item get(String name) {
    return items.get(name);
  }

  private static String lower(@Nullable String text) {
    return requireNonNullElse(text, "").toLowerCase(Locale.ROOT);
  }
}
