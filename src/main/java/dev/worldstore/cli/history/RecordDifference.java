package dev.worldstore.cli.history;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.worldstore.RawRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says field by field how two versions of a record differ. */
final class RecordDifference {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private RecordDifference() {}

  static List<String> between(@Nullable RawRecord now, RawRecord then) throws IOException {
    List<String> lines = new ArrayList<>();
    compare("", now == null ? MissingNode.getInstance() : value(now), value(then), lines);
    if (now != null && now.version() != then.version()) {
      lines.add("the type's version: " + now.version() + " -> " + then.version());
    }
    return lines;
  }

  /** Returns a record's JSON, or its opaque bytes as text in Base64. */
  static JsonNode value(RawRecord record) throws IOException {
    return record.json() == null ? TextNode.valueOf(base64(record)) : JSON.readTree(record.bytes());
  }

  static String base64(RawRecord record) {
    return Base64.getEncoder().encodeToString(record.bytes());
  }

  private static void compare(String path, JsonNode now, JsonNode then, List<String> lines) {
    if (now.isObject() && then.isObject()) {
      Set<String> fields = new LinkedHashSet<>();
      now.fieldNames().forEachRemaining(fields::add);
      then.fieldNames().forEachRemaining(fields::add);
      for (String field : fields) {
        compare(
            path.isEmpty() ? field : path + "." + field, now.path(field), then.path(field), lines);
      }
    } else if (now.isArray() && then.isArray()) {
      for (int i = 0; i < Math.max(now.size(), then.size()); i++) {
        compare(path + "[" + i + "]", now.path(i), then.path(i), lines);
      }
    } else if (!now.equals(then)) {
      lines.add((path.isEmpty() ? "the record" : path) + ": " + shown(now) + " -> " + shown(then));
    }
  }

  private static String shown(JsonNode value) {
    return value.isMissingNode() ? "(none)" : value.toString();
  }
}
