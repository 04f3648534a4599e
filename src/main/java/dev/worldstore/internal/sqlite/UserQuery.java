package dev.worldstore.internal.sqlite;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.jdbc.ItemHistoryRows;
import dev.worldstore.internal.jdbc.QueryRows;
import dev.worldstore.internal.jdbc.QueryText;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.BlockHistory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.Function;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;

/** Runs a user's SQL on a connection of its own, which can neither write nor reach another file. */
final class UserQuery {
  private static final int STEPS_BETWEEN_CLOCK_CHECKS = 1000;

  private UserQuery() {}

  static void run(
      SqliteFile file,
      SqliteFile.Access access,
      String sql,
      Duration timeLimit,
      BlockHistory.Source source,
      World.Rows rows) {
    QueryText.requireOneQuery(sql);
    long deadline = System.nanoTime() + Limits.nanos(timeLimit);
    Function<SQLException, WorldStoreException> errors = e -> failure(file, timeLimit, e);
    HistoryView history = new HistoryView();
    try (Connection any = file.connect(access)) {
      if (!(any instanceof SQLiteConnection connection)) {
        throw new WorldStoreException.InUse(
            file.path() + " is open in another plugin's copy of SQLite, so only that can run SQL");
      }
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      useGenuineViews(file, connection);
      ProgressHandler.setHandler(
          connection,
          STEPS_BETWEEN_CLOCK_CHECKS,
          new ProgressHandler() {
            @Override
            protected int progress() {
              return System.nanoTime() - deadline > 0 ? 1 : 0;
            }
          });
      Session session = new Session(connection, errors, SqliteDialect.INSTANCE);
      history.addIfNamed(session, sql, source);
      if (ItemHistoryRows.isNamedIn(sql)) {
        // A savepoint begins the query's transaction, unless the other view has.
        session.execute("PRAGMA query_only = OFF", "SAVEPOINT items");
        ItemHistoryRows.fill(
            session,
            "temp",
            "text",
            sql,
            source,
            () -> QueryText.requireInTime(deadline, timeLimit));
        session.execute("PRAGMA query_only = ON");
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        if (statement.execute()) {
          QueryRows.hand(statement.getResultSet(), rows, true);
        }
      }
    } catch (SQLException e) {
      WorldStoreException inHistory = history.failure();
      throw inHistory != null ? inHistory : errors.apply(e);
    }
  }

  private static WorldStoreException failure(SqliteFile file, Duration timeLimit, SQLException e) {
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
      case SQLITE_INTERRUPT -> QueryText.tooSlow(timeLimit);
      case SQLITE_TOOBIG ->
          new WorldStoreException.LimitExceeded("The query makes a value of more than 7 MiB");
      case SQLITE_READONLY -> new WorldStoreException.Invalid("Queries are read-only", e);
      case SQLITE_ERROR, SQLITE_MISMATCH, SQLITE_RANGE ->
          new WorldStoreException.Invalid(
              "The query is wrong: "
                  + String.valueOf(e.getMessage())
                      .replaceFirst(
                          "(?s)^\\[\\w+] [^(]*\\((?:or missing database\\) \\()?(.*)\\)$", "$1"),
              e);
      default -> file.error(e);
    };
  }

  /** The documented views mean what the documents say, also in a file that redefines them. */
  private static void useGenuineViews(SqliteFile file, SQLiteConnection connection)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String view : new SchemaGuard(file.path(), connection).genuineViews()) {
        statement.executeUpdate("PRAGMA query_only = OFF;" + view + ";PRAGMA query_only = ON");
      }
    }
  }
}
