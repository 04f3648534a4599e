package dev.worldstore.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lab's own SQL. */
final class Queries {
  /** A query is one read, during which a running game's log can only grow. */
  static final Duration TIME_LIMIT = Duration.ofSeconds(5);

  private Queries() {}

  /** Returns the rows, each by its columns' names. */
  static List<Map<String, @Nullable Object>> rows(World world, String sql) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    world.query(
        sql,
        TIME_LIMIT,
        new World.Rows() {
          private List<String> names = List.of();

          @Override
          public void columns(List<String> columns) {
            names = columns;
          }

          @Override
          public boolean row(List<@Nullable Object> values) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 0; i < values.size(); i++) {
              row.put(names.get(i), values.get(i));
            }
            return rows.add(row);
          }
        });
    return rows;
  }

  /** Returns SQL for a text, which stays text whatever it holds. */
  static String literal(String text) {
    return "CAST(x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "' AS TEXT)";
  }
}
