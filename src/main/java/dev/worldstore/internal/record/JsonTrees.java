package dev.worldstore.internal.record;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.JsonFactories;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.record.json.Mapping;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** JSON as mutable maps and lists, with every number exact. */
public final class JsonTrees {
  /** Apart, so that {@link #asLoaded} does not load Jackson. */
  private static final class Parsers {
    static final ObjectMapper JSON =
        JsonMapper.builder(
                JsonFactories.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addModule(new SimpleModule().addDeserializer(Number.class, new ExactNumbers()))
            .build();
  }

  /** Reads a whole number as a Long if it fits, and a fraction as a BigDecimal. */
  private static final class ExactNumbers extends JsonDeserializer<Number> {
    @Override
    public Number deserialize(JsonParser in, DeserializationContext context) throws IOException {
      if (in.hasToken(JsonToken.VALUE_NUMBER_INT)) {
        return in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
            ? in.getBigIntegerValue()
            : (Number) in.getLongValue();
      }
      BigDecimal number = new BigDecimal(in.getText());
      // BigDecimal has no negative zero.
      return number.signum() == 0 && in.getText().startsWith("-") ? (Number) (-0.0) : number;
    }
  }

  private JsonTrees() {}

  public static @Nullable Object read(byte[] json) throws IOException {
    return Parsers.JSON.readValue(json, Object.class);
  }

  /** Writes a tree, which may hold any value that a record's class may. */
  public static byte[] write(@Nullable Object tree) throws IOException {
    return Mapping.of(Mapping.Setup.of(Object.class)).mapper().writeValueAsBytes(tree);
  }

  /** Returns whether some JSON has every field that another has, in the same place. */
  static boolean hasAllNamesOf(byte[] json, byte[] other) {
    try {
      return paths(json).containsAll(paths(other));
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * Returns a hash of the path to each field. A path has subtypes' names, and no list's indexes.
   */
  private static Set<Long> paths(byte[] json) throws IOException {
    Set<Long> paths = new HashSet<>();
    Deque<Long> enclosing = new ArrayDeque<>(List.of(0L));
    long path = 0;
    try (JsonParser parser = Parsers.JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isStructStart()) {
          enclosing.push(
              parser.getParsingContext().getParent().inArray() ? enclosing.element() : path);
        } else if (token.isStructEnd()) {
          enclosing.pop();
        } else if (token == JsonToken.FIELD_NAME) {
          path = Digests.combine(enclosing.element(), parser.currentName().hashCode());
          paths.add(path);
        } else if ("@type".equals(parser.currentName())) {
          enclosing.push(Digests.combine(enclosing.pop(), parser.getText().hashCode()));
        }
      }
    }
    return paths;
  }

  /** Returns plain data with each number as the class that JSON would load it as. */
  public static @Nullable Object asLoaded(@Nullable Object data) {
    return asLoaded(data, Limits.JSON_DEPTH);
  }

  private static @Nullable Object asLoaded(@Nullable Object data, int depthLeft) {
    if (data instanceof Float fraction) {
      return Double.valueOf(fraction.toString());
    } else if (data instanceof Byte || data instanceof Short || data instanceof Long) {
      Number whole = (Number) data;
      return whole.longValue() == whole.intValue() ? (Object) whole.intValue() : data;
    } else if (data instanceof List<?> list && depthLeft > 0) {
      return list.stream().map(each -> asLoaded(each, depthLeft - 1)).toList();
    } else if (data instanceof Map<?, ?> map && depthLeft > 0) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, each) -> copy.put(key, asLoaded(each, depthLeft - 1)));
      return Collections.unmodifiableMap(copy);
    }
    return data;
  }

  /** Returns a node as an object, or null if it is something else. */
  @SuppressWarnings("unchecked") // The keys of a JSON object are text.
  public static @Nullable Map<String, Object> object(@Nullable Object node) {
    return node instanceof Map<?, ?> map ? (Map<String, Object>) map : null;
  }
}
