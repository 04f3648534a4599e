package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Flyways;
import dev.worldstore.internal.jdbc.Session;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The tables, indexes, views and triggers that a game or an admin has added to a world's file. The
 * journal knows nothing of them, so a repair copies them from the damaged file.
 */
public final class GameTables {
  private record Item(String type, String name, String sql) {
    boolean isTable() {
      return type.equals("table");
    }

    boolean isVirtual() {
      return sql.startsWith("CREATE VIRTUAL");
    }

    /** Damage to the name of one of the store's own makes it look like a game's. */
    boolean isPlausible() {
      return List.of("table", "index", "view", "trigger").contains(type)
          && sql.startsWith("CREATE ")
          && sql.replaceAll("[\"'`]", "").contains(name.replaceAll("[\"'`]", ""));
    }
  }

  private static final int STEPS_TO_CREATE = 100_000;

  private final Session target;
  private final List<Item> inTarget;
  private final SortedSet<String> lost = new TreeSet<>();
  private boolean creatingTable;

  private GameTables(Session target) {
    this.target = target;
    inTarget = items(target);
  }

  /** Returns the names of a file's added tables. */
  public static List<String> names(SqliteInspection file) {
    return tableNames(items(file.session()));
  }

  /**
   * Gives a rebuilt file what was added to the damaged one, and returns the names of all that could
   * not be copied whole. Such a table stays as the rebuilt file has it from its backup; if it has
   * none, it gets the rows that could be read.
   *
   * @param noted the tables that the damaged file is known to have had
   */
  public static SortedSet<String> carryOver(
      SqliteFile damaged, SqliteFile rebuilt, Collection<String> noted) {
    Session session = SqliteInspection.connect(rebuilt, SqliteFile.Access.WRITE);
    try {
      GameTables tables = new GameTables(session);
      tables.lost.addAll(noted);
      tables.lost.addAll(tableNames(tables.inTarget));
      try (SqliteInspection source = SqliteInspection.openLeniently(damaged)) {
        tables.copyAll(source);
      } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat unreadable) {
        session.rollback();
      }
      return tables.lost;
    } finally {
      SqliteFile.close(session);
    }
  }

  private void copyAll(SqliteInspection source) {
    List<Item> wanted = items(source.session());
    // Only a whole schema shows that the game has dropped what it does not list.
    boolean whole = source.alteredSchema().isEmpty();
    List<String> failed = new ArrayList<>();
    // A forged definition can be a query that never ends.
    SqliteInspection.cancelWhen(target, STEPS_TO_CREATE, () -> creatingTable);
    target.execute("BEGIN");
    for (Item old : inTarget) {
      boolean listed = wanted.stream().anyMatch(item -> item.name.equals(old.name));
      if (listed ? !old.isTable() || old.isVirtual() : whole) {
        drop(old);
      }
    }
    // Triggers come after all rows, so that none of them fires.
    for (Item item : wanted.stream().sorted((a, b) -> rank(a) - rank(b)).toList()) {
      target.execute("SAVEPOINT item");
      try {
        copy(source, item);
      } catch (WorldStoreException.Damaged e) {
        failed.add(item.name);
        if (tableNames(inTarget).contains(item.name)) {
          target.execute("ROLLBACK TO item");
        }
      }
      target.execute("RELEASE item");
    }
    target.execute("COMMIT");
    lost.removeIf(name -> whole || tableNames(wanted).contains(name));
    lost.addAll(failed);
  }

  /** A trigger may be on a view, and a virtual table needs the tables that hold its rows. */
  private static int rank(Item item) {
    return item.isVirtual() ? 4 : List.of("table", "index", "view", "trigger").indexOf(item.type);
  }

  private void copy(SqliteInspection source, Item item) {
    if (item.isVirtual()) {
      // Running its definition would make those tables anew.
      target.execute("PRAGMA writable_schema = ON");
      target.update(
          "INSERT INTO sqlite_schema VALUES ('table', ?, ?, 0, ?)", item.name, item.name, item.sql);
      return;
    }
    drop(item);
    try {
      creatingTable = item.isTable();
      target.update(item.sql);
    } finally {
      creatingTable = false;
    }
    if (item.isTable()) {
      copyRows(source.session(), item.name);
      if (!source.isWhole(quoted(item.name))) {
        throw new WorldStoreException.Damaged("The table " + item.name + " is damaged");
      }
    }
  }

  private void drop(Item item) {
    target.execute("DROP " + item.type + " IF EXISTS " + quoted(item.name));
  }

  private void copyRows(Session source, String table) {
    String stored = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden = 0";
    List<String> columns =
        new ArrayList<>(target.list(stored, row -> quoted(row.getString(1)), table));
    if (target.number("SELECT count(*) FROM pragma_table_list(?) WHERE NOT wr", table) > 0) {
      columns.add("_rowid_");
    }
    String list = String.join(", ", columns);
    String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
    String insert = "INSERT INTO " + quoted(table) + " (" + list + ") VALUES (" + marks + ")";
    source.call(
        () -> {
          PreparedStatement select =
              source.prepared("SELECT " + list + " FROM " + quoted(table) + " NOT INDEXED");
          try (ResultSet rows = select.executeQuery()) {
            Object[] values = new Object[columns.size()];
            while (rows.next()) {
              for (int i = 0; i < values.length; i++) {
                values[i] = rows.getObject(i + 1);
              }
              target.update(insert, values);
            }
            return true;
          }
        });
    // AUTOINCREMENT remembers the ids of deleted rows too.
    if (source.number("SELECT count(*) FROM pragma_table_list('sqlite_sequence')") > 0) {
      String last = "SELECT seq FROM sqlite_sequence WHERE name = ?";
      for (long id : source.list(last, row -> row.getLong(1), table)) {
        target.update("DELETE FROM sqlite_sequence WHERE name = ?", table);
        target.update("INSERT INTO sqlite_sequence VALUES (?, ?)", table, id);
      }
    }
  }

  private static List<Item> items(Session file) {
    return file
        .list(
            "SELECT type, name, sql FROM sqlite_schema",
            row ->
                new Item(
                    requireNonNullElse(row.getString(1), ""),
                    requireNonNullElse(row.getString(2), ""),
                    requireNonNullElse(row.getString(3), "")))
        .stream()
        .filter(item -> !isReserved(item.name.toLowerCase(Locale.ROOT)) && item.isPlausible())
        .toList();
  }

  private static boolean isReserved(String name) {
    return name.startsWith("sqlite_")
        || name.startsWith(Flyways.HISTORY_TABLE)
        || IntStream.rangeClosed(1, Format.VERSION)
            .anyMatch(format -> Schema.expected(format).get(name) != null);
  }

  private static List<String> tableNames(List<Item> items) {
    return items.stream().filter(Item::isTable).map(Item::name).toList();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
