package dev.worldstore.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.StringJoiner;

/** One statement in several sizes, so that many rows cross into the database in few calls. */
final class BulkStatement {
  private static final int[] SIZES = {64, 8, 1};

  /** Sets one row's parameters, from {@code parameter} on. */
  interface Binder {
    void bind(PreparedStatement statement, int parameter, int row) throws SQLException;
  }

  /** Runs a statement whose first row is {@code firstRow}. */
  interface Runner {
    void run(PreparedStatement statement, int firstRow) throws SQLException;
  }

  private final String[] sql = new String[SIZES.length];
  private final int parameters;

  /** {@code row} is repeated between the other two, with {@code #} as its number from 0. */
  BulkStatement(String before, String row, String after) {
    parameters = row.length() - row.replace("?", "").length();
    for (int i = 0; i < SIZES.length; i++) {
      StringJoiner rows = new StringJoiner(",", before, after);
      for (int number = 0; number < SIZES[i]; number++) {
        rows.add(row.replace("#", Integer.toString(number)));
      }
      sql[i] = rows.toString();
    }
  }

  void update(Session session, int rows, Binder binder) {
    run(session, rows, binder, (statement, firstRow) -> statement.executeUpdate());
  }

  void run(Session session, int rows, Binder binder, Runner runner) {
    session.call(
        () -> {
          int done = 0;
          for (int i = 0; i < SIZES.length; i++) {
            for (; rows - done >= SIZES[i]; done += SIZES[i]) {
              PreparedStatement statement = session.prepared(sql[i]);
              for (int row = 0; row < SIZES[i]; row++) {
                binder.bind(statement, row * parameters + 1, done + row);
              }
              runner.run(statement, done);
            }
          }
          return done;
        });
  }
}
