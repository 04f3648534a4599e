package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.LinkedHashMap;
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
    return EXPECTED.computeIfAbsent(version, Schema::build);
  }

  private static Schema build(int version) {
    try (Connection memory =
            new JDBC4Connection("jdbc:sqlite::memory:", ":memory:", new Properties());
        Statement statement = memory.createStatement()) {
      for (String script : Format.SCRIPTS.names().subList(0, version)) {
        statement.executeUpdate(Format.SCRIPTS.text(script));
      }
      return of(memory);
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
