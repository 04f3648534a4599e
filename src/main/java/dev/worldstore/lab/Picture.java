package dev.worldstore.lab;

import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.lab.map.Colouring;
import dev.worldstore.lab.map.Colours;
import dev.worldstore.lab.map.Grid;
import dev.worldstore.lab.map.Legend;
import dev.worldstore.lab.map.Relief;
import dev.worldstore.lab.map.Surface;
import dev.worldstore.lab.map.Survey;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;

/**
 * The part of the map that is on the screen. The answer is binary: the length of this record as
 * JSON, that JSON, the cells' colours as RGBA, and, at one block a cell, each cell's place in
 * {@code names} and its y. Numbers take four bytes, the lowest first.
 */
record Picture(
    long left,
    long top,
    int width,
    int height,
    int step,
    Moment moment,
    boolean sampled,
    boolean exact,
    List<ChunkPos> damaged,
    List<Key> legend,
    List<String> names) {
  private static final int MAX_SIDE = 2048;
  private static final int MAX_STORED_COLUMNS = 3000;
  private static final int MAX_EDITED_COLUMNS = 20_000;

  record Key(String label, String colour) {}

  static Reply of(World world, Request request, Consumer<String> onDamage) {
    Grid grid = new Grid(request.box(), (int) request.number("step", 1, 1 << 24));
    if (Grid.span(grid.box()) > (long) MAX_SIDE * grid.step()) {
      throw new HttpError(422, "A picture has at most " + MAX_SIDE + " cells a side");
    }
    Colouring colouring = request.choice("colouring", Colouring.class);
    long revision = request.revision(Survey.NOW);
    WorldInfo info = world.info();
    // A stored chunk takes far longer to decode than one of edits.
    int columns = info.storedChunks() > 0 ? MAX_STORED_COLUMNS : MAX_EDITED_COLUMNS;
    Surface surface = Survey.read(world, grid, revision, colouring, columns, () -> {});
    surface.damage().values().forEach(onDamage);
    Legend legend = new Legend(colouring, List.of(surface));
    Picture picture =
        new Picture(
            grid.left(),
            grid.top(),
            grid.width(),
            grid.height(),
            grid.step(),
            Moment.at(world, Math.min(revision, info.revision()), onDamage),
            surface.sampled(),
            surface.isExact(),
            List.copyOf(surface.damage().keySet()),
            legend.entries().stream().map(e -> new Key(e.label(), Colours.hex(e.rgb()))).toList(),
            surface.names());
    return picture.with(surface, Relief.paint(surface, legend));
  }

  private Reply with(Surface surface, int[] pixels) {
    byte[] json = Reply.json(200, this).body();
    int planes = step == 1 ? 3 : 1;
    ByteBuffer out = ByteBuffer.allocate(4 + json.length + 4 * planes * pixels.length);
    out.order(ByteOrder.LITTLE_ENDIAN).putInt(json.length).put(json);
    for (int argb : pixels) {
      out.putInt(Integer.reverseBytes(Integer.rotateLeft(argb, 8)));
    }
    for (int cell = 0; cell < pixels.length && step == 1; cell++) {
      out.putInt(surface.block(cell)).putInt(surface.height(cell));
    }
    return new Reply(200, "application/octet-stream", out.array());
  }
}
