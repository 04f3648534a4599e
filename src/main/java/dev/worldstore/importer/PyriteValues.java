package dev.worldstore.importer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the loosely typed values in Pyrite's rows and JSON. */
final class PyriteValues {
  private static final List<String> BLOCKS =
      List.of(
          ("air sand grass dirt stone snow leaves wood gravel wood_planks cobblestone water"
                  + " glowstone glass cactus stone_bricks")
              .split(" ", -1));
  private static final Map<Integer, String> ITEMS = Map.of(33, "stick", 34, "wooden_pickaxe");
  private static final ObjectMapper JSON =
      // Buffers kept by the thread would keep a plugin's class loader alive.
      new ObjectMapper(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.USE_THREAD_LOCAL_FOR_BUFFER_RECYCLING)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private PyriteValues() {}

  /** The name of a block or an item. One from a later Pyrite keeps its number. */
  static String name(int id, Tally tally) {
    String name = id >= 0 && id < BLOCKS.size() ? BLOCKS.get(id) : ITEMS.get(id);
    if (name == null) {
      name = "unknown_" + id;
      tally.note("Id " + id + " has no known name, and is imported as pyrite:" + name + ".");
    }
    return "pyrite:" + name;
  }

  static double number(@Nullable Object value, String what) throws Unreadable {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    throw new Unreadable("its " + what + (value == null ? " is missing" : " is no number"));
  }

  static int integer(@Nullable Object value, String what) throws Unreadable {
    double number = number(value, what);
    if (number != (int) number) {
      throw new Unreadable("its " + what + " is no whole number of 32 bits");
    }
    return (int) number;
  }

  /** Takes a list, or JSON text that holds one. Null is an empty list. */
  static List<?> list(@Nullable Object value, String what) throws Unreadable {
    if (value == null) {
      return List.of();
    }
    if ((value instanceof String text ? json(text, what) : value) instanceof List<?> list) {
      return list;
    }
    throw new Unreadable("its " + what + " is no list");
  }

  /** Maps, lists, strings, numbers, booleans and null. */
  static @Nullable Object json(String text, String what) throws Unreadable {
    try {
      return JSON.readValue(text, Object.class);
    } catch (JsonProcessingException e) {
      throw new Unreadable("its " + what + " is no JSON (" + e.getOriginalMessage() + ")");
    }
  }
}
