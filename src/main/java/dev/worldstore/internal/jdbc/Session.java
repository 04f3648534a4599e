package dev.worldstore.internal.jdbc;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.storage.RecordWrite;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements. One thread at a time uses it. */
public class Session {
  /** Work that may throw {@link SQLException}. */
  public interface Work<R extends @Nullable Object> {
    R run() throws SQLException;
  }

  /** Reads the row that a result stands on. */
  public interface RowReader<R> {
    R read(ResultSet row) throws SQLException;
  }

  /** Does something with the row that a result stands on. */
  public interface RowAction {
    void accept(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private Dialect dialect;
  private final Function<SQLException, WorldStoreException> errors;
  private final Map<Object, PreparedStatement> statements = new HashMap<>();
  private final Consumer<WorldStoreException.Damaged> damageFound;

  public Session(
      Connection connection, Function<SQLException, WorldStoreException> errors, Dialect dialect) {
    this(connection, errors, dialect, damage -> {});
  }

  /** {@code damageFound} hears of each bad page or row that is met. */
  public Session(
      Connection connection,
      Function<SQLException, WorldStoreException> errors,
      Dialect dialect,
      Consumer<WorldStoreException.Damaged> damageFound) {
    this.damageFound = damageFound;
    this.connection = connection;
    this.dialect = dialect;
    this.errors = errors;
  }

  /** Sets the dialect, for a session that learns its database's format only once it has begun. */
  protected void speak(Dialect newDialect) {
    forgetStatements();
    dialect = newDialect;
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
      damageFound.accept(damage);
    }
    return failure;
  }

  /** Returns a statement that stays the session's. */
  public PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    return statement != null ? statement : prepare(sql, sql);
  }

  private PreparedStatement prepared(Select select) throws SQLException {
    PreparedStatement statement = statements.get(select);
    return statement != null ? statement : prepare(select, sql(select));
  }

  protected final String sql(Select select) {
    return dialect.sql(select);
  }

  private PreparedStatement prepare(Object key, String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statements.put(key, statement);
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

  Jooq jooq() {
    return dialect.jooq();
  }

  void lookUp(Dialect.Lookup lookup, int count, IntFunction<Object[]> keys, Dialect.Found found) {
    call(
        () -> {
          dialect.lookUp(this, lookup, count, keys, found);
          return true;
        });
  }

  void upsert(SqlTable table, int count, IntFunction<@Nullable Object[]> rows) {
    call(
        () -> {
          dialect.upsert(this, table, count, rows);
          return true;
        });
  }

  boolean updateRecords(List<RecordWrite> writes) {
    return call(() -> dialect.updateRecords(this, writes));
  }

  void upsertOne(SqlTable table, Object... row) {
    upsert(table, 1, unused -> row);
  }

  void delete(SqlTable table, List<Object[]> keys) {
    call(
        () -> {
          dialect.delete(this, table, keys);
          return true;
        });
  }

  void deleteOne(SqlTable table, Object... key) {
    delete(table, Collections.singletonList(key));
  }

  public int update(String sql, @Nullable Object... values) {
    return call(() -> bind(prepared(sql), values).executeUpdate());
  }

  public <R> List<R> list(String sql, RowReader<R> reader, @Nullable Object... values) {
    List<R> found = new ArrayList<>();
    call(
        () -> read(bind(prepared(sql), values).executeQuery(), row -> found.add(reader.read(row))));
    return found;
  }

  <R> List<R> list(Select select, RowReader<R> reader, Object... values) {
    List<R> found = new ArrayList<>();
    forEach(select, row -> found.add(reader.read(row)), values);
    return found;
  }

  protected void forEach(Select select, RowAction action, Object... values) {
    call(() -> read(bind(prepared(select), values).executeQuery(), action));
  }

  /** Runs a query on a statement of its own, so the action may run any other. */
  public void forEach(String sql, RowAction action, @Nullable Object... values) {
    call(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return read(bind(statement, values).executeQuery(), action);
          }
        });
  }

  protected static boolean read(ResultSet rows, RowAction action) throws SQLException {
    try (rows) {
      while (rows.next()) {
        action.accept(rows);
      }
    }
    return true;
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

  /** Returns once the transaction is durable. */
  public void commit() {
    update("COMMIT");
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

  public static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
