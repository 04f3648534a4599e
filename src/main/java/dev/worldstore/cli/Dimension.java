package dev.worldstore.cli;

import java.util.Locale;

/** A dimension as people name it: its number, or one of Minecraft's three names. */
record Dimension(int id) {
  static final Dimension DEFAULT = new Dimension(0);
  static final String HELP = "The dimension: a number (default 0), overworld, nether or end.";

  static Dimension parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    return switch (name.startsWith("minecraft:") ? name.substring("minecraft:".length()) : name) {
      case "overworld" -> DEFAULT;
      case "nether", "the_nether" -> new Dimension(-1);
      case "end", "the_end" -> new Dimension(1);
      default -> {
        try {
          yield new Dimension(Coordinates.wholeNumber(name));
        } catch (BadInput e) {
          throw new BadInput(
              Text.quoted(text) + " is not a 32-bit whole number, overworld, nether or end", e);
        }
      }
    };
  }
}
