package dev.worldstore.cli.history;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.worldstore.RawRecord;
import dev.worldstore.cli.output.JsonDifference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says field by field how two versions of a record differ. */
final class RecordDifference {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private RecordDifference() {}

  static List<String> between(@Nullable RawRecord now, RawRecord then) throws IOException {
    List<String> lines = new ArrayList<>();
    JsonNode present = now == null ? MissingNode.getInstance() : value(now);
    JsonDifference.between(present, value(then)).forEach(field -> lines.add(line(field)));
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

  private static String line(JsonDifference field) {
    return "%s: %s -> %s"
        .formatted(
            field.path().isEmpty() ? "the record" : field.path(),
            Objects.toString(field.from(), "(none)"),
            Objects.toString(field.to(), "(none)"));
  }
}
