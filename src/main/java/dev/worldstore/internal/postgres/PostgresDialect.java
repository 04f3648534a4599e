package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.Session;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The two forms of the store's own SQL that PostgreSQL needs written differently. A statement that
 * is nearly one of them is refused, so that a change to the shared SQL cannot be mistranslated. A
 * user's query never comes through here.
 *
 * @param beforeCommit the last statement of a transaction that commits
 */
record PostgresDialect(@Nullable String beforeCommit) implements Session.Dialect {
  private static final String JOIN = " CROSS JOIN ";
  private static final String CONFLICT = " ON CONFLICT (";
  private static final Pattern LOOK_UP =
      Pattern.compile(
          "(SELECT [^']+ FROM \\(VALUES [(),?\\d ]+\\) k)" + JOIN + "(\\w+ WHERE [^']+)");
  private static final Pattern CLAUSE =
      Pattern.compile("(?i)\\b(JOIN|GROUP|ORDER|LIMIT|OFFSET|UNION)\\b");
  private static final Pattern UPSERT = Pattern.compile("INSERT INTO \\w+ [^']+");

  @Override
  public String adapt(String sql) {
    if (sql.contains(JOIN.strip())) {
      // SQLite takes CROSS JOIN to mean "look each key up"; here it takes a sealed subquery.
      Matcher parts = LOOK_UP.matcher(sql);
      require(parts.matches() && !CLAUSE.matcher(parts.group(2)).find(), sql);
      return parts.group(1)
          + JOIN
          + "LATERAL (SELECT * FROM "
          + parts.group(2)
          + " OFFSET 0) found";
    }
    if (sql.contains(CONFLICT)) {
      // Here every key starts with the world.
      require(UPSERT.matcher(sql).matches(), sql);
      return sql.replace(CONFLICT, CONFLICT + "world, ");
    }
    return sql;
  }

  private static void require(boolean known, String sql) {
    if (!known) {
      throw new IllegalArgumentException("PostgresDialect does not know this form of SQL: " + sql);
    }
  }

  @Override
  public void commit(Session db) {
    // One message, so that a process that is paused cannot stop between the two.
    db.execute(beforeCommit == null ? "COMMIT" : beforeCommit + "; COMMIT");
  }

  @Override
  public SQLDialect jooq() {
    return SQLDialect.POSTGRES;
  }
}
