package dev.worldstore.importer;

import dev.worldstore.Property;
import dev.worldstore.World;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The numbers, names and folders of Minecraft's dimensions. */
record Dimensions(SortedMap<Integer, String> names) {
  static final Property<String> NAMES = Property.ofText("dimensions");
  static final String OVERWORLD = "minecraft:overworld";
  static final String NETHER = "minecraft:the_nether";
  static final String END = "minecraft:the_end";
  static final Map<String, Integer> NUMBERS = Map.of(OVERWORLD, 0, NETHER, -1, END, 1);
  static final Pattern OLD_FOLDER = Pattern.compile("DIM-?\\d+");

  private static final Pattern LINE = Pattern.compile("(?m)^(-?\\d{1,9}) (.+)$");

  static Dimensions of(World world) {
    SortedMap<Integer, String> names = new TreeMap<>();
    LINE.matcher(world.get(NAMES).orElse(""))
        .results()
        .forEach(line -> names.put(Integer.parseInt(line.group(1)), line.group(2)));
    return new Dimensions(names);
  }

  static String format(SortedMap<Integer, String> names) {
    StringJoiner lines = new StringJoiner("\n");
    names.forEach((number, name) -> lines.add(number + " " + name));
    return lines.toString();
  }

  /** The number of the dimension with this name, or else the overworld's. */
  int number(String name) {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().equals(name))
        .mapToInt(Map.Entry::getKey)
        .findAny()
        .orElse(NUMBERS.getOrDefault(name, 0));
  }

  String name(int number) {
    return names.getOrDefault(
        number,
        switch (number) {
          case 0 -> OVERWORLD;
          case -1 -> NETHER;
          case 1 -> END;
          default -> "worldstore:dimension_" + number;
        });
  }

  /** The dimension's folder within a world's. From 26.1 on, all are {@code nested}. */
  String folder(int number, boolean nested) {
    String name = name(number);
    Integer usual = NUMBERS.get(name);
    if (usual != null && !nested) {
      return usual == 0 ? "" : "DIM" + usual + "/";
    }
    return (OLD_FOLDER.matcher(name).matches() ? name : "dimensions/" + name.replace(':', '/'))
        + "/";
  }
}
