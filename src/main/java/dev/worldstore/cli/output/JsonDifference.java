package dev.worldstore.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A field in which two JSON values differ.
 *
 * @param path such as {@code bag.stacks[2].count}; empty for the whole value
 * @param from its JSON in the first value, or null if it is not there
 * @param to its JSON in the second value, or null if it is not there
 */
public record JsonDifference(String path, @Nullable String from, @Nullable String to) {
  public static List<JsonDifference> between(JsonNode from, JsonNode to) {
    List<JsonDifference> found = new ArrayList<>();
    compare("", from, to, found);
    return found;
  }

  private static void compare(String path, JsonNode from, JsonNode to, List<JsonDifference> found) {
    if (from.isObject() && to.isObject()) {
      Set<String> fields = new LinkedHashSet<>();
      from.fieldNames().forEachRemaining(fields::add);
      to.fieldNames().forEachRemaining(fields::add);
      for (String field : fields) {
        compare(
            path.isEmpty() ? field : path + "." + field, from.path(field), to.path(field), found);
      }
    } else if (from.isArray() && to.isArray()) {
      for (int i = 0; i < Math.max(from.size(), to.size()); i++) {
        compare(path + "[" + i + "]", from.path(i), to.path(i), found);
      }
    } else if (!from.equals(to)) {
      found.add(new JsonDifference(path, text(from), text(to)));
    }
  }

  private static @Nullable String text(JsonNode value) {
    return value.isMissingNode() ? null : value.toString();
  }
}
