package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Untrusted;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One entry of {@code chunks}. */
final class ChunkItem {
  private final JsonInput in;
  private final PlaceFields place = new PlaceFields();
  private final List<Integer> palette = new ArrayList<>();
  private final SortedMap<String, LayerCube> layers = new TreeMap<>();
  private char @Nullable [] places;
  private Instant savedAt;
  private boolean generated;

  /** Reads the entry at the parser; {@code now} is its time if it names none. */
  ChunkItem(JsonInput in, BlockIds names, Instant now) throws IOException {
    this.in = in;
    savedAt = now;
    in.object(key -> read(key, names), "x", "y", "z");
  }

  private void read(String key, BlockIds names) throws IOException {
    switch (key) {
      case "saved_at" -> savedAt = in.time();
      case "generated" -> generated = in.flag();
      case "palette" -> in.list(Cells.COUNT, () -> palette.add(names.idOf(in.text())));
      case "blocks" -> places = cells(Cells.COUNT - 1);
      case "layers" -> in.object(this::readLayer);
      default -> {
        if (!place.readWhole(in, key)) {
          throw JsonInput.unknownKey(
              PlaceFields.KEYS + ", saved_at, generated, palette, blocks, layers");
        }
      }
    }
  }

  private void readLayer(String name) throws IOException {
    char[] values = cells(0xff);
    byte[] cells = new byte[Cells.COUNT];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = (byte) values[i];
    }
    layers.put(Limits.identifier("The layer", name), LayerCube.of(cells));
    Untrusted.layerCount(layers.size());
  }

  /** Reads pairs of a count and a value. */
  private char[] cells(int maxValue) throws IOException {
    char[] cells = new char[Cells.COUNT];
    int[] filled = {0};
    int[] count = {0};
    in.list(
        2L * Cells.COUNT,
        () -> {
          if (count[0] == 0) {
            count[0] = (int) in.whole(1, Cells.COUNT);
          } else {
            int end = filled[0] + count[0];
            if (end > Cells.COUNT) {
              throw new WorldStoreException.Invalid("the counts add up to more than 4096");
            }
            Arrays.fill(cells, filled[0], end, (char) in.whole(0, maxValue));
            filled[0] = end;
            count[0] = 0;
          }
        });
    if (filled[0] != Cells.COUNT || count[0] != 0) {
      throw new WorldStoreException.Invalid(
          count[0] != 0
              ? "the last count has no value"
              : "the counts add up to " + filled[0] + ", not 4096");
    }
    return cells;
  }

  ChunkPos position() {
    return place.chunk();
  }

  ChunkData data() {
    if (places == null && (layers.isEmpty() || !palette.isEmpty())) {
      throw new WorldStoreException.Invalid("\"blocks\" is missing");
    }
    BlockCube blocks = null;
    if (places != null) {
      char[] cells = new char[Cells.COUNT];
      for (int i = 0; i < cells.length; i++) {
        if (places[i] >= palette.size()) {
          throw new WorldStoreException.Invalid(
              "\"blocks\" has the index "
                  + (int) places[i]
                  + ", and the palette has "
                  + palette.size()
                  + " names");
        }
        cells[i] = (char) palette.get(places[i]).intValue();
      }
      blocks = BlockCube.of(cells);
    }
    return new ChunkData(savedAt.getEpochSecond(), generated && blocks != null, blocks, layers);
  }
}
