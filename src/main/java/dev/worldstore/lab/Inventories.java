package dev.worldstore.lab;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.worldstore.Player;
import dev.worldstore.RawRecord;
import dev.worldstore.World;
import dev.worldstore.cli.output.Json;
import dev.worldstore.cli.output.Text;
import dev.worldstore.importer.NbtRecord;
import dev.worldstore.lab.map.Colours;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the items in records. The world's metadata says where each type holds them. */
final class Inventories {
  /** The field of a stack that gives its place. */
  private static final String SLOT = "slot";

  private static final Layout PLAYER = new Layout("items", "item", "count");
  private static final int MAX_DATA_CHARS = 500;
  private static final ObjectReader EXACT =
      Json.MAPPER
          .reader()
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

  /**
   * Some items in one place.
   *
   * @param slot null in a plain list
   * @param data the stack's other fields, or empty
   */
  record Stack(@Nullable String slot, String item, long count, String data, String colour) {
    static Stack of(@Nullable String slot, String item, long count, String data) {
      return new Stack(
          slot, item, count, Text.cut(data, MAX_DATA_CHARS), Colours.hex(Colours.ofBlock(item)));
    }
  }

  /** The names of a type's list of stacks, and of a stack's item and count. */
  private record Layout(String list, String item, String count) {}

  private final Map<String, String> metadata;

  Inventories(World world) {
    metadata = world.info().metadata();
  }

  /** Returns a record's JSON; a missing node for opaque bytes, or for no record. */
  static JsonNode value(@Nullable RawRecord record) {
    if (record == null) {
      return MissingNode.getInstance();
    }
    String json = record.json();
    return json == null ? MinecraftRecords.ofBytes(record) : parse(json);
  }

  private static JsonNode parse(String json) {
    try {
      return EXACT.readTree(json);
    } catch (JsonProcessingException editedByHand) {
      return MissingNode.getInstance();
    }
  }

  /** Returns the path of a type's list of stacks, such as {@code bag.stacks}, if it has one. */
  Optional<String> listOf(String type) {
    return layout(type).map(Layout::list);
  }

  /** Returns the stacks in a value, with their items' names of today. */
  List<Stack> stacks(String type, JsonNode value) {
    Layout layout = layout(type).orElse(null);
    if (layout == null) {
      return List.of();
    }
    List<Stack> stacks = new ArrayList<>();
    for (JsonNode stack : value.at("/" + layout.list.replace('.', '/'))) {
      String item = stack.path(layout.item).asText();
      JsonNode count = stack.path(layout.count);
      if (!item.isEmpty() && count.isIntegralNumber() && count.asLong() > 0) {
        stacks.add(
            Stack.of(
                stack.hasNonNull(SLOT) ? stack.get(SLOT).asText() : null,
                metadata.getOrDefault("item_alias:" + item, item),
                count.asLong(),
                data(stack, layout)));
      }
    }
    return stacks;
  }

  private static String data(JsonNode stack, Layout layout) {
    ObjectNode rest = stack.deepCopy();
    rest.remove(List.of(layout.item, layout.count, SLOT));
    return String.join(", ", fields(rest));
  }

  /** Tells {@code {"value":{"@type":"pickaxe","wear":3}}} as {@code wear: 3}. */
  private static List<String> fields(JsonNode object) {
    List<String> told = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = field.getValue();
      if (value.isObject() && field.getKey().equals("value")) {
        told.addAll(fields(value));
      } else if (!value.isNull()
          && !"".equals(value.textValue())
          && !field.getKey().equals("@type")) {
        String text = value.isTextual() ? value.asText() : value.toString();
        told.add(field.getKey().equals("data") ? text : field.getKey() + ": " + text);
      }
    }
    return told;
  }

  private Optional<Layout> layout(String type) {
    JsonNode declared = parse(metadata.getOrDefault("history:" + type, "{}"));
    if (declared.has("stacks")) {
      return Optional.of(
          new Layout(
              declared.path("stacks").asText(),
              declared.path("item").asText(),
              declared.path("count").asText()));
    }
    if (type.equals(Player.TYPE.name())) {
      return Optional.of(PLAYER);
    }
    // The first release imported these with no declaration.
    return type.equals(NbtRecord.BLOCK_ENTITY.name())
        ? Optional.of(new Layout("stacks", "item", "count"))
        : Optional.empty();
  }
}
