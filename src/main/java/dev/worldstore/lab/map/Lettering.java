package dev.worldstore.lab.map;

import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.text.Normalizer;
import java.util.Locale;

/** Writes on a picture: in the system's font, or in built-in capitals where there is none. */
final class Lettering {
  private static final Font SMALL = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  private static final Font LARGE = new Font(Font.SANS_SERIF, Font.BOLD, 19);
  private static final int GLYPH_ROWS = 5;
  private static final int GLYPH_ADVANCE = 4;

  /** The characters from space to underscore. A digit is a row of three dots, the top one first. */
  private static final String GLYPHS =
      "00000 22202 55000 57575 36236 51245 25253 22000 12221 42224 05250 02720 00024 00700 00002 "
          + "11244 75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 02020 02024 12421 "
          + "07070 42124 61202 25743 25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 "
          + "55655 44447 57755 65555 25552 65644 25563 65655 34216 72222 55557 55552 55775 55255 "
          + "55222 71247 32223 44211 62226 25000 00007";

  private final Graphics2D canvas;
  private final boolean hasFont;

  Lettering(Graphics2D canvas) {
    this.canvas = canvas;
    canvas.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    hasFont = hasFont(canvas);
  }

  boolean hasFont() {
    return hasFont;
  }

  /** A JRE without fonts, or without their libraries, fails in any of these ways. */
  private static boolean hasFont(Graphics2D canvas) {
    try {
      return canvas.getFontMetrics(SMALL).stringWidth("x") > 0;
    } catch (RuntimeException | LinkageError | InternalError e) {
      return false;
    }
  }

  int width(String text) {
    return width(text, SMALL);
  }

  /** Writes from {@code x}, centred on {@code y}, and cuts the text to {@code room} pixels. */
  void small(String text, int x, int y, int room) {
    write(text, SMALL, x, y, room);
  }

  void large(String text, int x, int y, int room) {
    write(text, LARGE, x, y, room);
  }

  private int width(String text, Font font) {
    return hasFont
        ? canvas.getFontMetrics(font).stringWidth(text)
        : capitals(text).length() * GLYPH_ADVANCE * dot(font);
  }

  private void write(String whole, Font font, int x, int y, int room) {
    String plain = whole.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    String text = plain;
    for (int kept = Math.min(plain.length(), room); kept > 0 && width(text, font) > room; kept--) {
      text = plain.substring(0, kept - 1) + "...";
    }
    if (hasFont) {
      canvas.setFont(font);
      canvas.drawString(text, x, y + font.getSize() * 3 / 8);
      return;
    }
    String capitals = capitals(text);
    int dot = dot(font);
    for (int i = 0; i < capitals.length(); i++) {
      glyph(capitals.charAt(i), x + i * GLYPH_ADVANCE * dot, y - GLYPH_ROWS * dot / 2, dot);
    }
  }

  private void glyph(char character, int x, int y, int dot) {
    for (int row = 0; row < GLYPH_ROWS; row++) {
      int dots = GLYPHS.charAt((character - ' ') * (GLYPH_ROWS + 1) + row) - '0';
      for (int column = 0; column < 3; column++) {
        if ((dots & (4 >> column)) != 0) {
          canvas.fillRect(x + column * dot, y + row * dot, dot, dot);
        }
      }
    }
  }

  private static int dot(Font font) {
    return font.getSize() / 6;
  }

  private static String capitals(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKD)
        .replaceAll("\\p{M}", "")
        .toUpperCase(Locale.ROOT)
        .replaceAll("[^ -_]", "?");
  }
}
