package dev.worldstore.internal.jdbc;

import dev.worldstore.internal.jdbc.generated.DefaultSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Query;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.SelectConditionStep;
import org.jooq.SelectFieldOrAsterisk;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Builds queries on one world in one backend's dialect. jOOQ only renders them, and a {@link
 * Session} runs them, so that failures and damage are reported as for every other statement.
 */
public final class Jooq {
  static {
    loadWithoutBanner();
  }

  private final DSLContext sql;
  private final Function<Table<?>, Condition> inWorld;

  /** {@code inWorld} gives the condition that confines a table to the session's world. */
  public Jooq(SQLDialect dialect, Function<Table<?>, Condition> inWorld) {
    sql = DSL.using(dialect);
    this.inWorld = inWorld;
  }

  /**
   * jOOQ logs a logo and a tip when it first renders, and only system properties stop that. They
   * are set for that moment alone, and not at all where the host has chosen a value.
   */
  private static void loadWithoutBanner() {
    List<String> ours = new ArrayList<>();
    for (String name : List.of("org.jooq.no-logo", "org.jooq.no-tips")) {
      if (System.getProperties().putIfAbsent(name, "true") == null) {
        ours.add(name);
      }
    }
    try {
      DSL.using(SQLDialect.DEFAULT).selectOne().getSQL();
    } finally {
      ours.forEach(System::clearProperty);
    }
  }

  SQLDialect dialect() {
    return sql.dialect();
  }

  /** Starts a query on the world's rows of a table. */
  SelectConditionStep<Record> select(Table<?> table, SelectFieldOrAsterisk... fields) {
    return sql.select(fields).from(table).where(inWorld(table));
  }

  /** Starts a query that confines its tables itself, with {@link #inWorld}. */
  DSLContext sql() {
    return sql;
  }

  Condition inWorld(Table<?> table) {
    return inWorld.apply(table);
  }

  Query delete(Table<?> table, Condition condition) {
    return sql.deleteFrom(table).where(inWorld(table), condition);
  }

  /** Returns the generated description of a table. */
  static Table<?> table(SqlTable table) {
    return Objects.requireNonNull(DefaultSchema.DEFAULT_SCHEMA.getTable(table.sqlName()));
  }

  /** Runs a query to its end. Its statement is not kept, since its text varies. */
  static <R> List<R> list(Session db, Query query, Session.RowReader<R> reader) {
    List<R> found = new ArrayList<>();
    db.forEach(query.getSQL(), row -> found.add(reader.read(row)), query.getBindValues().toArray());
    return found;
  }

  static void update(Session db, Query query) {
    db.update(query.getSQL(), query.getBindValues().toArray());
  }
}
