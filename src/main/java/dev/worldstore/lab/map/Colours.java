package dev.worldstore.lab.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Colours as 0xRRGGBB: natural ones for common block names, and stable ones for all else. */
public final class Colours {
  private static final Set<String> AIR = Set.of("air", "cave_air", "void_air", "empty");
  private static final Pattern SEPARATORS = Pattern.compile("[^a-z]+");
  private static final List<Rule> RULES = readRules();

  private record Rule(String words, int rgb) {}

  private Colours() {}

  /** Returns whether a name, with or without a namespace, means that nothing is there. */
  public static boolean isAir(String block) {
    return AIR.contains(bare(block));
  }

  /** Returns a block's colour, which its properties do not change. */
  public static int ofBlock(String block) {
    String words = "_" + SEPARATORS.matcher(bare(block)).replaceAll("_") + "_";
    for (Rule rule : RULES) {
      if (words.contains(rule.words)) {
        return rule.rgb;
      }
    }
    return stable(kind(block), 0.45);
  }

  public static int ofActor(String actor) {
    return stable(actor, 0.7);
  }

  /** Returns a name without its properties: {@code oak_log} for {@code oak_log[axis=y]}. */
  public static String kind(String block) {
    int properties = block.indexOf('[');
    return properties > 0 ? block.substring(0, properties) : block;
  }

  public static String hex(int rgb) {
    return String.format("#%06x", rgb);
  }

  /** Returns a colour that is darker for a factor under 1, and lighter above. */
  static int lit(int rgb, double factor) {
    int result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      result |= (int) Math.min(255, (rgb >> shift & 255) * factor) << shift;
    }
    return result;
  }

  private static String bare(String block) {
    String kind = kind(block);
    return kind.substring(kind.lastIndexOf(':') + 1).toLowerCase(Locale.ROOT);
  }

  /** Steps of the golden ratio put names such as player1 and player2 far apart in hue. */
  private static int stable(String name, double saturation) {
    int hash = name.hashCode();
    double hue = Integer.toUnsignedLong(hash * 0x9e3779b9) * 0x1p-32;
    double value = 0.7 + 0.14 * Math.floorMod(hash, 3);
    int rgb = 0;
    for (int offset : new int[] {5, 3, 1}) {
      double k = (offset + hue * 6) % 6;
      double dip = Math.max(0, Math.min(1, Math.min(k, 4 - k)));
      rgb = rgb << 8 | (int) (255 * value * (1 - saturation * dip));
    }
    return rgb;
  }

  private static List<Rule> readRules() {
    List<Rule> rules = new ArrayList<>();
    try (InputStream in = requireNonNull(Colours.class.getResourceAsStream("colours.txt"))) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        String[] parts = line.split(" ", -1);
        for (int i = 1; i < parts.length && !line.startsWith("#"); i++) {
          rules.add(new Rule("_" + parts[i] + "_", Integer.parseInt(parts[0], 16)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(rules);
  }
}
