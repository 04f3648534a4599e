package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlInspection;
import dev.worldstore.internal.jdbc.SqlTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Inspects a world's file on a connection of its own, which never writes. */
public final class SqliteInspection extends SqlInspection {
  private static final int ROWS_A_STEP = 1024;
  private static final int MAX_STRUCTURE_FAULTS = 20;
  private static final int STEPS_BETWEEN_CANCEL_CHECKS = 100;
  private static final int MAX_MIGRATIONS = 1000;

  private final BooleanSupplier cancelled;
  private final int format;

  private SqliteInspection(Session session, BooleanSupplier cancelled, int format) {
    super(session);
    this.cancelled = cancelled;
    this.format = format;
  }

  /** Begins to read a world's file; once {@code cancelled} is true, any read may fail. */
  public static SqliteInspection open(SqliteFile file, BooleanSupplier cancelled) {
    return begin(
        file,
        session -> {
          cancelWhen(session, cancelled);
          Format.requireSafeSqlite(session);
          session.update("BEGIN");
          return new SqliteInspection(session, cancelled, Format.version(file, session));
        });
  }

  /** Begins to read what can be read, even if the file is cut short or its schema is damaged. */
  public static SqliteInspection openLeniently(SqliteFile file) {
    return begin(
        file,
        session -> {
          // The connection still cannot write: this only makes SQLite overlook those two faults.
          session.execute("PRAGMA writable_schema = ON");
          session.update("BEGIN");
          session
              .call(() -> new SchemaGuard(file.path(), session.connection()))
              .requireSafeToRead();
          return new SqliteInspection(session, () -> false, Format.VERSION);
        });
  }

  private static SqliteInspection begin(
      SqliteFile file, Function<Session, SqliteInspection> start) {
    file.requireContents();
    Session session = connect(file, file.inspection());
    try {
      return start.apply(session);
    } catch (RuntimeException e) {
      SqliteFile.close(session);
      throw e;
    }
  }

  static Session connect(SqliteFile file, SqliteFile.Access access) {
    Function<SQLException, WorldStoreException> errors =
        e ->
            isDamage(e)
                ? new WorldStoreException.Damaged(file.path() + " is damaged: " + e.getMessage(), e)
                : file.error(e);
    try {
      return new Session(file.connect(access), errors, SqliteDialect.INSTANCE);
    } catch (SQLException e) {
      throw errors.apply(e);
    }
  }

  /** Our statements are right, so SQLite refuses one only if the file's tables are not ours. */
  private static boolean isDamage(SQLException e) {
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
      case SQLITE_ERROR, SQLITE_MISMATCH, SQLITE_CONSTRAINT -> true;
      // The file ends in the middle of a page.
      default ->
          e instanceof SQLiteException failure
              && failure.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHORT_READ;
    };
  }

  static void cancelWhen(Session session, BooleanSupplier cancelled) {
    cancelWhen(session, STEPS_BETWEEN_CANCEL_CHECKS, cancelled);
  }

  static void cancelWhen(Session session, int steps, BooleanSupplier cancelled) {
    if (!(session.connection() instanceof SQLiteConnection)) {
      // It comes from another plugin's driver, so only the steps between statements can cancel.
      return;
    }
    ProgressHandler handler =
        new ProgressHandler() {
          @Override
          protected int progress() {
            return cancelled.getAsBoolean() ? 1 : 0;
          }
        };
    session.call(
        () -> {
          ProgressHandler.setHandler(session.connection(), steps, handler);
          return true;
        });
  }

  public int format() {
    return format;
  }

  /** Returns the format that the file's own record of migrations says it has reached. */
  public int migratedTo() {
    String sql = "SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM worldstore_migrations";
    return (int) session.number(sql);
  }

  @Override
  public List<String> structure() {
    List<String> faults = integrity(Integer.toString(MAX_STRUCTURE_FAULTS));
    // On this schema the whole check passes over the list of free pages, and this one does not.
    return faults.isEmpty() ? integrity("sqlite_schema") : faults;
  }

  /** Returns whether the pages of the metadata are sound, so that no item can be hidden. */
  public boolean metaIsWhole() {
    return isWhole("meta");
  }

  boolean isWhole(String table) {
    return integrity(table).isEmpty();
  }

  Session session() {
    return session;
  }

  private List<String> integrity(String argument) {
    List<String> faults = new ArrayList<>();
    try {
      session.forEach(
          "PRAGMA integrity_check(" + argument + ")",
          row -> String.valueOf(row.getString(1)).lines().forEach(faults::add));
    } catch (WorldStoreException.Damaged e) {
      faults.add(String.valueOf(e.getMessage()));
    }
    faults.removeIf(line -> line.equals("ok") || line.startsWith("*** in database"));
    return faults;
  }

  /** Returns the store's own tables, indexes and views that are missing or altered. */
  public List<String> alteredSchema() {
    Schema found = session.call(() -> Schema.of(session.connection()));
    return Schema.expected(format).items().stream()
        .filter(item -> !item.sameAs(found.get(item.name())))
        .map(item -> item.type() + " " + item.name())
        .toList();
  }

  /** Returns the page at which each of the store's tables starts. */
  public Map<String, Long> roots() {
    Map<String, Long> roots = new TreeMap<>();
    session.forEach(
        "SELECT name, rootpage FROM sqlite_schema WHERE type = 'table'",
        row -> {
          String name = String.valueOf(row.getString(1));
          if (Schema.expected(format).get(name) != null) {
            roots.put(name, row.getLong(2));
          }
        });
    return roots;
  }

  /** Returns a hash of the rows that have no checksum, and change only with the format. */
  public String constantRows() {
    long[] hash = {0};
    Session.RowAction add =
        row -> hash[0] = Digests.combine(hash[0], Digests.text(String.valueOf(row.getString(1))));
    session.forEach("SELECT group_concat(n) FROM (SELECT n FROM numbers LIMIT 300)", add);
    session.forEach(
        "SELECT concat_ws(' ', installed_rank, version, description, type, script, checksum, success)"
            + " FROM worldstore_migrations ORDER BY installed_rank LIMIT ?",
        add,
        MAX_MIGRATIONS);
    return Digests.hex(hash[0]);
  }

  /** Returns the size of the pages in use, wherever they lie now. */
  public long usedBytes() {
    return FileSpace.usedBytes(session);
  }

  @Override
  protected void forEachRow(SqlTable table, Session.RowAction action) {
    session.forEach(
        "SELECT " + SqlTable.names("", table.columns()) + " FROM " + table.sqlName(), action);
  }

  @Override
  public void scan(Table table, Sink sink) {
    for (long position = START; position != END; ) {
      position = scan(table, position, ROWS_A_STEP, sink);
    }
  }

  /** Reads rows after a position without an index, steps over damage, and returns where it got. */
  public long scan(Table table, long after, int limit, Sink sink) {
    if (cancelled.getAsBoolean()) {
      throw new CancellationException();
    }
    if ((table == Table.ITEMS || table == Table.VERSIONS) && !has(table)) {
      // A file of format 1 has no record history, which is no gap in the rest of its history.
      return END;
    }
    long[] position = {after};
    int[] rows = {0};
    List<SqlTable.Column> columns = sqlTable(table).columns();
    int rowid = columns.size() + 1;
    try {
      session.forEach(
          "SELECT " + SqlTable.names("", columns) + ", rowid" + from(table) + " LIMIT ?",
          row -> {
            position[0] = row.getLong(rowid);
            rows[0]++;
            hand(table, row, sink);
          },
          after,
          limit);
      // A damaged row id may be out of order, and must not send the scan round in a circle.
      return rows[0] < limit ? END : Math.max(after + 1, position[0]);
    } catch (WorldStoreException.Damaged e) {
      sink.bad(table, null, "Part of " + table.sqlName() + " cannot be read: " + e.getMessage());
      return stepOver(table, Math.max(Math.max(0, after), position[0]));
    }
  }

  private boolean has(Table table) {
    try {
      return session.number("SELECT count(*) FROM sqlite_schema WHERE name = ?", table.sqlName())
          > 0;
    } catch (WorldStoreException.Damaged forTheScanToReport) {
      return true;
    }
  }

  /** Returns the position just before the next row that can be reached, by doubling and halving. */
  private long stepOver(Table table, long position) {
    OptionalLong next = rowAfter(table, position);
    if (next.isPresent()) {
      // The page is sound, and it is this row's value that cannot be read.
      return position == END ? END : Math.max(position + 1, next.getAsLong());
    }
    long bad = position;
    long good = position + 1;
    for (long step = 2; good > position && rowAfter(table, good).isEmpty(); step *= 2) {
      bad = good;
      good = position + step;
    }
    if (good <= position) {
      return END;
    }
    while (good - bad > 1) {
      long middle = bad + (good - bad) / 2;
      if (rowAfter(table, middle).isPresent()) {
        good = middle;
      } else {
        bad = middle;
      }
    }
    return good;
  }

  private OptionalLong rowAfter(Table table, long position) {
    try {
      Long next =
          session.first("SELECT rowid" + from(table) + " LIMIT 1", row -> row.getLong(1), position);
      return OptionalLong.of(next == null ? END : next);
    } catch (WorldStoreException.Damaged e) {
      return OptionalLong.empty();
    }
  }

  private static String from(Table table) {
    return " FROM " + table.sqlName() + " NOT INDEXED WHERE rowid > ? ORDER BY rowid";
  }

  @Override
  public void close() {
    SqliteFile.close(session);
  }
}
