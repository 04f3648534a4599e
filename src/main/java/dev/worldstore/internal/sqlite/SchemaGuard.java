package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Flyways;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A save may come from a stranger, and a schema is code. This keeps the store from running any that
 * it did not write, and leaves an admin's own tables, views and plain indexes alone.
 */
final class SchemaGuard {
  private final Path file;
  private final Schema found;
  private final Schema expected;
  private final boolean knownVersion;

  SchemaGuard(Path file, Connection connection) throws SQLException {
    this.file = file;
    int version;
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("PRAGMA user_version")) {
      version = row.next() ? row.getInt(1) : 0;
    }
    knownVersion = version >= 1 && version <= Format.VERSION;
    found = Schema.of(connection);
    expected = Schema.expected(knownVersion ? version : Format.VERSION);
  }

  /** Refuses a file in which reading one of the store's tables would run something. */
  void requireSafeToRead() {
    for (Schema.Item item : found.items()) {
      if (isOurTable(item.name()) && !item.type().equals("trigger")) {
        if (item.type().equals("view")) {
          throw refusal("has a view in place of the table " + item.name());
        }
        boolean altered = !item.sameAs(expected.get(item.name()));
        if (altered && hasWord(item.sql(), "AS")) {
          throw refusal("has a generated column in the table " + item.name());
        }
        if (altered && hasWord(item.sql(), "VIRTUAL")) {
          throw refusal("has a virtual table in place of the table " + item.name());
        }
      }
    }
  }

  /** Refuses a file in which a write would set off something else, or fail by a stranger's rule. */
  void requireSafeToWrite() {
    requireSafeToRead();
    for (Schema.Item item : found.items()) {
      boolean foreign = isOurTable(item.table()) && !item.sameAs(expected.get(item.name()));
      if (foreign && item.type().equals("trigger")) {
        throw refusal(dropIt(item, "the trigger", "TRIGGER"));
      }
      if (foreign && knownVersion && item.type().equals("index") && isUnique(item)) {
        throw refusal(dropIt(item, "the unique index", "INDEX"));
      }
    }
    for (Schema.Item table : expected.items()) {
      if (knownVersion && table.type().equals("table") && !table.sameAs(found.get(table.name()))) {
        throw new WorldStoreException.Damaged(
            file
                + " is damaged, or was changed by hand: the table "
                + table.name()
                + (found.get(table.name()) == null ? " is missing" : " has another definition"));
      }
    }
  }

  /** Returns statements that give one connection the store's own views, whatever the file has. */
  List<String> genuineViews() {
    List<String> statements = new ArrayList<>();
    for (Schema.Item view : expected.items()) {
      if (knownVersion && view.type().equals("view") && !view.sameAs(found.get(view.name()))) {
        statements.add("CREATE TEMP" + view.sql().substring("CREATE".length()));
      }
    }
    return statements;
  }

  private boolean isOurTable(String name) {
    Schema.Item ours = expected.get(name);
    return name.equals(Flyways.HISTORY_TABLE) || (ours != null && ours.type().equals("table"));
  }

  private static boolean isUnique(Schema.Item index) {
    return hasWord(index.sql(), "UNIQUE");
  }

  /** Errs towards yes: a text that was cut short may hold the word further on. */
  private static boolean hasWord(String sql, String word) {
    for (int at = 1; at + word.length() < sql.length(); at++) {
      if (sql.regionMatches(true, at, word, 0, word.length())
          && !isInAWord(sql.charAt(at - 1))
          && !isInAWord(sql.charAt(at + word.length()))) {
        return true;
      }
    }
    return sql.length() >= Schema.SQL_CHARS;
  }

  private static boolean isInAWord(char c) {
    return c == '_' || (c < 128 && Character.isLetter(c));
  }

  private static String dropIt(Schema.Item item, String what, String keyword) {
    return "has "
        + what
        + " '"
        + item.name()
        + "' on the table "
        + item.table()
        + " (DROP "
        + keyword
        + " removes it)";
  }

  private WorldStoreException refusal(String what) {
    return new WorldStoreException.UnsupportedFormat(
        file + " " + what + ". The store did not put it there, and will not run it");
  }
}
