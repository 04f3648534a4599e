package dev.worldstore.internal.jdbc;

/**
 * A hot query on one table, which a {@link Dialect} completes for its database. A session prepares
 * each instance once, so one that is run often is a constant.
 */
public final class Select {
  private final String columns;
  private final SqlTable table;
  private final String condition;

  /** The condition is standard SQL, and may end with an order and a limit. */
  Select(String columns, SqlTable table, String condition) {
    this.columns = columns;
    this.table = table;
    this.condition = condition;
  }

  /** Selects all columns, in the table's order. */
  public Select(SqlTable table, String condition) {
    this(SqlTable.names("", table.columns()), table, condition);
  }

  public String columns() {
    return columns;
  }

  public SqlTable table() {
    return table;
  }

  public String condition() {
    return condition;
  }
}
