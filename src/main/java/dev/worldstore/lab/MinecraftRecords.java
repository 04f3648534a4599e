package dev.worldstore.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.worldstore.RawRecord;
import dev.worldstore.cli.output.Json;
import dev.worldstore.importer.NbtRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.jspecify.annotations.Nullable;

/** Reads what an admin looks for out of the tags of an imported {@link NbtRecord}. */
final class MinecraftRecords {
  private static final int MAX_NBT_BYTES = 16 << 20;

  /** The tags that list a mob's items, with the name of each place in them. */
  private static final Map<String, List<String>> CARRIED =
      new TreeMap<>(
          Map.of(
              "HandItems", List.of("mainhand", "offhand"),
              "ArmorItems", List.of("feet", "legs", "chest", "head"),
              "Inventory", List.of()));

  private MinecraftRecords() {}

  /** Returns a block entity of version 1, which is plain NBT, as the JSON of today's version. */
  static JsonNode ofBytes(RawRecord record) {
    if (!record.key().type().equals(NbtRecord.BLOCK_ENTITY.name())) {
      return MissingNode.getInstance();
    }
    try {
      CompoundBinaryTag tags =
          BinaryTagIO.reader(MAX_NBT_BYTES).read(new ByteArrayInputStream(record.bytes()));
      return Json.MAPPER.valueToTree(NbtRecord.of(tags, 0));
    } catch (IOException | RuntimeException | StackOverflowError notNbt) {
      return MissingNode.getInstance();
    }
  }

  /** Returns what it is, such as {@code minecraft:chest}. */
  static @Nullable String kind(JsonNode value) {
    return value.at("/nbt/id").textValue();
  }

  /** Returns the table from which Minecraft fills a container when it is first opened. */
  static @Nullable String lootTable(JsonNode value) {
    return value.at("/nbt/LootTable").textValue();
  }

  /** Returns whether it has a place for items, even an empty one. */
  static boolean isContainer(JsonNode value) {
    return Stream.of("Items", "EnderItems", "Item").anyMatch(value.path("nbt")::has);
  }

  /** Returns what a mob holds and wears. An import leaves that in its tags. */
  static List<Inventories.Stack> equipment(JsonNode value) {
    List<Inventories.Stack> stacks = new ArrayList<>();
    JsonNode tags = value.path("nbt");
    CARRIED.forEach(
        (tag, places) -> {
          for (int i = 0; i < tags.path(tag).size(); i++) {
            add(stacks, i < places.size() ? places.get(i) : "" + i, tags.path(tag).path(i));
          }
        });
    tags.path("equipment")
        .properties()
        .forEach(worn -> add(stacks, worn.getKey(), worn.getValue()));
    return stacks;
  }

  private static void add(List<Inventories.Stack> stacks, String slot, JsonNode item) {
    String id = item.path("id").asText();
    // Before 1.20.5 the count is a byte, which is written "1b".
    String count = item.path(item.has("Count") ? "Count" : "count").asText("1").replace("b", "");
    if (!id.isEmpty() && count.matches("[1-9]\\d{0,9}")) {
      JsonNode data = item.path(item.has("tag") ? "tag" : "components");
      stacks.add(
          Inventories.Stack.of(
              slot, id, Long.parseLong(count), data.isEmpty() ? "" : data.toString()));
    }
  }
}
