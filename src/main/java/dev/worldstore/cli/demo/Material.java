package dev.worldstore.cli.demo;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The game's blocks. Each is also the item that digging it gives; its ordinal is its id. */
enum Material {
  AIR,
  GRASS,
  DIRT,
  STONE,
  PLANKS,
  BRICKS,
  GLASS,
  CHEST;

  private static final List<Material> BY_ID = List.of(values());

  static List<String> names() {
    return Arrays.stream(values()).map(Material::blockName).toList();
  }

  static Material of(int id) {
    return BY_ID.get(id);
  }

  @SuppressWarnings("EnumOrdinal") // Ids last for one run; the store saves names.
  int id() {
    return ordinal();
  }

  String blockName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
