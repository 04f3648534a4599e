package dev.worldstore.cli.input;

import dev.worldstore.cli.output.Text;
import java.util.Locale;

/** A dimension as people name it: its number, or one of Minecraft's three names. */
public record Dimension(int id) {
  public static final Dimension DEFAULT = new Dimension(0);
  public static final String HELP =
      "The dimension: a number (default 0), overworld, nether or end.";

  public static Dimension parse(String text) {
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
