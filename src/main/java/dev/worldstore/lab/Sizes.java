package dev.worldstore.lab;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each table takes, with its indexes. */
final class Sizes {
  /** The bytes are null where counting them would take too long a read. */
  record Table(String name, @Nullable Object bytes) {}

  private Sizes() {}

  static List<Table> of(World world) {
    List<Table> tables = new ArrayList<>();
    String names = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name LIMIT 64";
    for (Map<String, @Nullable Object> row : Queries.rows(world, names)) {
      String name = String.valueOf(row.get("name"));
      tables.add(new Table(name, bytes(world, name)));
    }
    return tables;
  }

  private static @Nullable Object bytes(World world, String table) {
    String sql =
        "SELECT sum(d.pgsize) AS bytes FROM sqlite_schema s CROSS JOIN dbstat d ON d.name = s.name"
            + " WHERE s.tbl_name = "
            + Queries.literal(table);
    try {
      return Queries.rows(world, sql).get(0).get("bytes");
    } catch (WorldStoreException.LimitExceeded tooLarge) {
      return null;
    }
  }
}
