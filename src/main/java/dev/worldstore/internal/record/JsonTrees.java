package dev.worldstore.internal.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.JsonFactories;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.record.json.Mapping;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
    static final JsonFactory JSON =
        JsonFactories.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
            .build();
  }

  private JsonTrees() {}

  public static @Nullable Object read(byte[] json) throws IOException {
    try (JsonParser parser = Parsers.JSON.createParser(json)) {
      Object tree = value(parser, parser.nextToken());
      if (parser.nextToken() != null) {
        throw new IOException("its JSON goes on after the value");
      }
      return tree;
    }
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

  private static @Nullable Object value(JsonParser parser, @Nullable JsonToken token)
      throws IOException {
    if (token == null) {
      throw new IOException("its JSON ends early");
    }
    return switch (token) {
      case START_OBJECT -> fields(parser);
      case START_ARRAY -> elements(parser);
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? parser.getBigIntegerValue()
              : (Object) parser.getLongValue();
      case VALUE_NUMBER_FLOAT -> fraction(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getText();
    };
  }

  private static Map<String, @Nullable Object> fields(JsonParser parser) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      fields.put(name, value(parser, parser.nextToken()));
    }
    return fields;
  }

  private static List<@Nullable Object> elements(JsonParser parser) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (JsonToken next = parser.nextToken();
        next != JsonToken.END_ARRAY;
        next = parser.nextToken()) {
      elements.add(value(parser, next));
    }
    return elements;
  }

  private static Number fraction(String text) {
    BigDecimal number = new BigDecimal(text);
    // BigDecimal has no negative zero.
    return number.signum() == 0 && text.startsWith("-") ? (Number) (-0.0) : number;
  }
}
