package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Select;
import dev.worldstore.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session in which a statement whose answer nobody needs waits, and travels with the next one. A
 * round trip costs both sides more than most statements do. The order stays, so a transaction reads
 * what it has written; but a failure may be thrown by a later call.
 */
abstract class PipelinedSession extends Session {
  private static final int MOST_STATEMENTS = 8;
  private static final int MOST_BYTES = 1 << 20;

  private final List<String> waiting = new ArrayList<>();
  private final List<@Nullable Object> waitingValues = new ArrayList<>();
  private long waitingBytes;

  PipelinedSession(Connection connection, Function<SQLException, WorldStoreException> errors) {
    super(connection, errors, PostgresDialect.INSTANCE);
  }

  /** Queues SQL whose values take about so many bytes. Nothing may alter them from now on. */
  final void defer(String sql, long bytes, @Nullable Object... values) {
    waiting.add(sql);
    Collections.addAll(waitingValues, values);
    waitingBytes += bytes;
    if (waiting.size() >= MOST_STATEMENTS || waitingBytes >= MOST_BYTES) {
      sendWaiting();
    }
  }

  final void sendWaiting() {
    if (!waiting.isEmpty()) {
      call(this::send);
    }
  }

  final void dropWaiting() {
    waiting.clear();
    waitingValues.clear();
    waitingBytes = 0;
  }

  /** Returns the statement, which stands on the first of its results. */
  private PreparedStatement send() throws SQLException {
    try {
      PreparedStatement statement =
          bind(super.prepared(String.join("; ", waiting)), waitingValues.toArray());
      statement.execute();
      return statement;
    } finally {
      dropWaiting();
    }
  }

  @Override
  protected void forEach(Select select, RowAction action, Object... values) {
    if (waiting.isEmpty()) {
      super.forEach(select, action, values);
      return;
    }
    waiting.add(sql(select));
    Collections.addAll(waitingValues, values);
    call(() -> read(lastAnswer(send()), action));
  }

  private static ResultSet lastAnswer(Statement statement) throws SQLException {
    ResultSet last = statement.getResultSet();
    while (statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)
        || statement.getUpdateCount() >= 0) {
      last = statement.getResultSet();
    }
    return last;
  }

  @Override
  public PreparedStatement prepared(String sql) throws SQLException {
    sendWaiting();
    return super.prepared(sql);
  }

  @Override
  public void forEach(String sql, RowAction action, @Nullable Object... values) {
    sendWaiting();
    super.forEach(sql, action, values);
  }

  @Override
  public void execute(String... statements) {
    sendWaiting();
    super.execute(statements);
  }
}
