package dev.worldstore.internal.postgres;

import dev.worldstore.internal.jdbc.SqlTable;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** What a database of format 1 would hold, after its upgrade, in the tables that it lacks. */
final class Format1 {
  static final Set<SqlTable> LACKS =
      EnumSet.of(
          SqlTable.SAVE_POINTS,
          SqlTable.ACTOR_INDEX,
          SqlTable.JOURNAL_ITEMS,
          SqlTable.JOURNAL_VERSIONS,
          SqlTable.KEY_INDEX,
          SqlTable.HOLDERS);

  /** Players hold items with no declaration. */
  private static final String HOLDERS =
      """
      DISTINCT world, (stack ->> 'item') COLLATE "C" AS item, type, id
      FROM record_rows, json_array_elements(as_array(readable(data) -> 'items')) stack
      WHERE type = 'player' AND length(stack ->> 'item') <= 255 AND as_number(stack -> 'count') > 0""";

  private Format1() {}

  /** Returns a table that it lacks, as an item of a FROM clause. */
  static String standIn(SqlTable table) {
    return "(SELECT %s) %s"
        .formatted(table == SqlTable.HOLDERS ? HOLDERS : noRows(table), table.sqlName());
  }

  private static String noRows(SqlTable table) {
    return table.columns().stream()
        .map(column -> "NULL::" + PostgresDialect.typeOf(column) + " AS " + column.name())
        .collect(Collectors.joining(", ", "NULL::bigint AS world, ", " WHERE false"));
  }
}
