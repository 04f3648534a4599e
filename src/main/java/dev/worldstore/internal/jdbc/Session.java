package dev.worldstore.internal.jdbc;

import dev.worldstore.WorldStoreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements. One thread at a time uses it. */
public final class Session {
  /** Work that may throw {@link SQLException}. */
  public interface Work<R extends @Nullable Object> {
    R run() throws SQLException;
  }

  /** Reads the row that a result stands on. */
  public interface RowReader<R> {
    R read(ResultSet row) throws SQLException;
  }

  /** Where a database differs from SQLite, in which the statements are written. */
  public interface Dialect {
    default String adapt(String sql) {
      return sql;
    }

    default void commit(Session db) {
      db.update("COMMIT");
    }

    default SQLDialect jooq() {
      return SQLDialect.SQLITE;
    }
  }

  private static final Dialect SQLITE = new Dialect() {};

  private final Connection connection;
  private final Dialect dialect;
  private final Function<SQLException, WorldStoreException> errors;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private Consumer<WorldStoreException.Damaged> whenDamaged = damage -> {};

  /** The connection stays in autocommit mode: transactions are begun and ended with SQL. */
  public Session(Connection connection, Function<SQLException, WorldStoreException> errors) {
    this(connection, errors, SQLITE);
  }

  public Session(
      Connection connection, Function<SQLException, WorldStoreException> errors, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
    this.errors = errors;
  }

  /** Has a hook hear of each bad page or row that is met. */
  public void whenDamaged(Consumer<WorldStoreException.Damaged> hook) {
    whenDamaged = hook;
  }

  public Connection connection() {
    return connection;
  }

  public <R extends @Nullable Object> R call(Work<R> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      // The driver may have finalized the statement that failed.
      forgetStatements();
      throw noted(errors.apply(e));
    } catch (WorldStoreException.Damaged e) {
      throw noted(e);
    }
  }

  private WorldStoreException noted(WorldStoreException failure) {
    if (failure instanceof WorldStoreException.Damaged damage) {
      whenDamaged.accept(damage);
    }
    return failure;
  }

  /** Returns a statement that stays the session's. */
  public PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(dialect.adapt(sql));
      statements.put(sql, statement);
    }
    return statement;
  }

  /** Runs statements that take no values, and may or may not return rows. */
  public void execute(String... statements) {
    call(
        () -> {
          try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
              statement.execute(sql);
            }
            return true;
          }
        });
  }

  Dialect dialect() {
    return dialect;
  }

  public int update(String sql, @Nullable Object... values) {
    return call(() -> bound(sql, values).executeUpdate());
  }

  public <R> List<R> list(String sql, RowReader<R> reader, @Nullable Object... values) {
    return call(
        () -> {
          try (ResultSet rows = bound(sql, values).executeQuery()) {
            List<R> found = new ArrayList<>();
            while (rows.next()) {
              found.add(reader.read(rows));
            }
            return found;
          }
        });
  }

  /** Returns the first row, if there is one. */
  public <R> @Nullable R first(String sql, RowReader<R> reader, @Nullable Object... values) {
    List<R> found = list(sql, reader, values);
    return found.isEmpty() ? null : found.get(0);
  }

  /** Returns the answer of a query that gives one number. */
  public long number(String sql, @Nullable Object... values) {
    return list(sql, row -> row.getLong(1), values).get(0);
  }

  /** Undoes the transaction. It is harmless if the database has already done so. */
  public void rollback() {
    try {
      prepared("ROLLBACK").executeUpdate();
    } catch (SQLException alreadyGone) {
      forgetStatements();
    }
  }

  /** Closes the prepared statements. */
  public void forgetStatements() {
    for (PreparedStatement statement : statements.values()) {
      try {
        statement.close();
      } catch (SQLException repeatsTheFailure) {
        // Closing a statement reports its last error again.
      }
    }
    statements.clear();
  }

  private PreparedStatement bound(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
