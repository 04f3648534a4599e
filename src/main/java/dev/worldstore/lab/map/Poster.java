package dev.worldstore.lab.map;

import dev.worldstore.Box;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A finished picture: a title, the map with its coordinates, a legend, and close-ups below. */
public final class Poster {
  /** The longest side of a close-up, in pixels. */
  public static final int CLOSE_UP = 256;

  private static final Color PAPER = new Color(0x14181d);
  private static final Color GROUND = new Color(0x20272e);
  private static final Color RULE = new Color(0x1cffffff, true);
  private static final Color INK = new Color(0xe6eaee);
  private static final Color FAINT_INK = new Color(0x9aa5b1);
  private static final Color MARK = new Color(0xffc857);
  private static final int MAX_PIXELS_A_BLOCK = 16;
  private static final int LEFT = 104;
  private static final int TOP = 96;
  private static final int GAP = 24;
  private static final int LINE = 21;
  private static final int MAX_LEGEND_WIDTH = 290;
  private static final int MIN_SIDE = 360;
  private static final int MIN_TICK_GAP = 110;

  private final Legend legend;
  private final Grid grid;
  private final int zoom;
  private final BufferedImage image;
  private final Graphics2D canvas;
  private final Lettering letters;

  /** Draws it all. The map's longer side is at most {@code size} pixels. */
  public Poster(
      String title, String caption, Surface map, List<Surface> closeUps, Legend legend, int size) {
    this.legend = legend;
    grid = map.grid();
    zoom = zoom(grid, size);
    int mapWidth = Math.max(MIN_SIDE, grid.width() * zoom);
    int mapHeight = Math.max(MIN_SIDE, grid.height() * zoom);
    int width =
        LEFT + Math.max(mapWidth + GAP + legendWidth(legend), closeUps.size() * (CLOSE_UP + GAP));
    int closeUpTop = TOP + mapHeight + GAP;
    int height = closeUpTop + (closeUps.isEmpty() ? 0 : LINE + CLOSE_UP + GAP);
    image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    canvas = image.createGraphics();
    letters = new Lettering(canvas);
    fill(PAPER, 0, 0, width, height);
    canvas.setColor(INK);
    letters.large(title, LEFT, 28, width - LEFT - GAP);
    canvas.setColor(FAINT_INK);
    letters.small(caption, LEFT, 52, width - LEFT - GAP);
    fill(GROUND, LEFT, TOP, grid.width() * zoom, grid.height() * zoom);
    drawAxes();
    drawSurface(map, LEFT, TOP, zoom);
    drawLegend(LEFT + mapWidth + GAP, mapHeight / LINE);
    for (int i = 0; i < closeUps.size(); i++) {
      drawCloseUp(closeUps.get(i), i + 1, LEFT + i * (CLOSE_UP + GAP), closeUpTop);
    }
    canvas.dispose();
  }

  public int width() {
    return image.getWidth();
  }

  public int height() {
    return image.getHeight();
  }

  /** Returns false if the system has no font, so that the built-in capitals were used. */
  public boolean hasFont() {
    return letters.hasFont();
  }

  public byte[] png() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", stream);
    }
    return out.toByteArray();
  }

  private static int legendWidth(Legend legend) {
    Lettering ruler =
        new Lettering(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics());
    int widest =
        legend.entries().stream()
            .mapToInt(entry -> ruler.width(entry.label()))
            .max()
            .orElse(MAX_LEGEND_WIDTH);
    return Math.min(MAX_LEGEND_WIDTH, Math.max(widest, 64) + 2 * GAP);
  }

  private static int zoom(Grid grid, int size) {
    return Math.max(1, Math.min(MAX_PIXELS_A_BLOCK, size / Math.max(grid.width(), grid.height())));
  }

  private void drawSurface(Surface surface, int x, int y, int pixelsACell) {
    int[] pixels = Relief.paint(surface, legend);
    int width = surface.grid().width();
    for (int cell = 0; cell < pixels.length; cell++) {
      if (pixels[cell] != 0) {
        int left = x + cell % width * pixelsACell;
        fill(
            new Color(pixels[cell]),
            left,
            y + cell / width * pixelsACell,
            pixelsACell,
            pixelsACell);
      }
    }
  }

  private void drawAxes() {
    long every = 1;
    for (int i = 0; every * zoom < (long) MIN_TICK_GAP * grid.step(); i++) {
      every = i % 3 == 1 ? every * 5 / 2 : every * 2;
    }
    for (long x : ticks(grid.box().minX(), grid.box().maxX(), every)) {
      fill(RULE, pixelX(x), TOP - 5, 1, grid.height() * zoom + 5);
      canvas.setColor(FAINT_INK);
      String label = "x " + x;
      letters.small(label, pixelX(x) - letters.width(label) / 2, TOP - 15, MIN_TICK_GAP);
    }
    for (long z : ticks(grid.box().minZ(), grid.box().maxZ(), every)) {
      fill(RULE, LEFT - 5, pixelY(z), grid.width() * zoom + 5, 1);
      canvas.setColor(FAINT_INK);
      String label = "z " + z;
      letters.small(label, Math.max(0, LEFT - 9 - letters.width(label)), pixelY(z), LEFT);
    }
  }

  /** Returns the multiples of {@code every} on a side, or its start if it is too short for any. */
  private static long[] ticks(long min, long max, long every) {
    long first = -Math.floorDiv(-min, every) * every;
    return first > max
        ? new long[] {min}
        : LongStream.iterate(first, at -> at <= max, at -> at + every).toArray();
  }

  private int pixelX(long x) {
    return LEFT + (int) ((x - grid.left()) * zoom / grid.step());
  }

  private int pixelY(long z) {
    return TOP + (int) ((z - grid.top()) * zoom / grid.step());
  }

  private void drawLegend(int x, int lines) {
    List<Legend.Swatch> entries = legend.entries();
    int shown = entries.size() > lines ? lines - 1 : entries.size();
    for (int i = 0; i < shown; i++) {
      fill(new Color(entries.get(i).rgb()), x, TOP + i * LINE, 14, 14);
      canvas.setColor(INK);
      letters.small(entries.get(i).label(), x + 22, TOP + i * LINE + 7, MAX_LEGEND_WIDTH - 30);
    }
    canvas.setColor(FAINT_INK);
    if (shown < entries.size() || shown == 0) {
      String rest =
          shown == 0 ? "nothing is stored here" : "and " + (entries.size() - shown) + " more";
      letters.small(rest, x, TOP + shown * LINE + 7, MAX_LEGEND_WIDTH);
    }
  }

  private void drawCloseUp(Surface surface, int number, int x, int y) {
    Grid part = surface.grid();
    Box box = part.box();
    int pixelsACell = zoom(part, CLOSE_UP);
    fill(GROUND, x, y + LINE, CLOSE_UP, CLOSE_UP);
    drawSurface(
        surface,
        x + (CLOSE_UP - part.width() * pixelsACell) / 2,
        y + LINE + (CLOSE_UP - part.height() * pixelsACell) / 2,
        pixelsACell);
    canvas.setColor(MARK);
    long middleX = ((long) box.minX() + box.maxX()) / 2;
    long middleZ = ((long) box.minZ() + box.maxZ()) / 2;
    letters.small(number + ": around x " + middleX + ", z " + middleZ, x, y + 8, CLOSE_UP);
    int left = pixelX(box.minX()) - 4;
    int top = pixelY(box.minZ()) - 4;
    int width = pixelX(box.maxX()) + 4 - left;
    int height = pixelY(box.maxZ()) + 4 - top;
    canvas.drawRect(left, top, width, height);
    letters.small(String.valueOf(number), left + width + 4, top + height + 4, GAP);
  }

  private void fill(Color colour, int x, int y, int width, int height) {
    canvas.setColor(colour);
    canvas.fillRect(x, y, width, height);
  }
}
