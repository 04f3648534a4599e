package dev.worldstore.diff;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Entries as text, a JSON array a line: made to be checked in, and read in a review. */
final class Listing implements DiffEntry.Source {
  static final ObjectMapper JSON =
      // Buffers kept by the thread would keep a plugin's class loader alive.
      JsonMapper.builder(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.USE_THREAD_LOCAL_FOR_BUFFER_RECYCLING)
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private final Path file;
  private final JsonParser parser;
  private @Nullable JsonNode ahead;
  private @Nullable DiffEntry previous;

  Listing(Path file, JsonParser parser) {
    this.file = file;
    this.parser = parser;
  }

  static void write(DiffEntry.Source source, Writer out) throws IOException {
    for (DiffEntry entry = source.next(); entry != null; entry = source.next()) {
      for (JsonNode line : lines(entry)) {
        out.write(JSON.writeValueAsString(line) + "\n");
      }
    }
  }

  private static List<JsonNode> lines(DiffEntry entry) {
    List<JsonNode> lines = new ArrayList<>();
    if (entry instanceof DiffEntry.Meta meta) {
      lines.add(line("metadata").add(meta.key()).add(meta.value()));
    } else if (entry instanceof DiffEntry.Saved record) {
      lines.add(line("record").add(record.key().type()).add(record.key().id()).add(record.value()));
    } else if (entry instanceof DiffEntry.Operation operation) {
      lines.add(line("operation").add(operation.index()).add(operation.value()));
    } else if (entry instanceof DiffEntry.Chunk chunk) {
      ChunkPos at = chunk.at();
      lines.add(
          line("chunk")
              .add(at.dimension())
              .add(at.x())
              .add(at.y())
              .add(at.z())
              .add(chunk.stored()));
      chunk
          .cells()
          .forEach(
              (aspect, cells) ->
                  Boxes.<String>forEach(
                      at,
                      cell -> cells[cell],
                      (box, value) -> lines.add(line(aspect, box, value))));
    }
    return lines;
  }

  private static ArrayNode line(String kind) {
    return JSON.createArrayNode().add(kind);
  }

  private static ArrayNode line(String aspect, Box box, String value) {
    ArrayNode line = line(aspect);
    List.of(box.minX(), box.minY(), box.minZ(), box.maxX(), box.maxY(), box.maxZ())
        .forEach(line::add);
    return line.add(value);
  }

  @Override
  public @Nullable DiffEntry next() {
    try {
      JsonNode line = ahead != null ? ahead : read();
      ahead = null;
      DiffEntry entry = line == null ? null : entry(line);
      if (entry != null && previous != null && DiffEntry.ORDER.compare(previous, entry) >= 0) {
        throw new IOException("an entry is out of order, or there twice");
      }
      previous = entry;
      return entry;
    } catch (IOException | WorldStoreException.Invalid e) {
      throw new WorldStoreException.Invalid(
          file
              + " is no listing, at or before line "
              + parser.currentLocation().getLineNr()
              + ": "
              + e.getMessage(),
          e);
    }
  }

  private @Nullable JsonNode read() throws IOException {
    return parser.nextToken() == null ? null : JSON.readTree(parser);
  }

  private DiffEntry entry(JsonNode line) throws IOException {
    return switch (text(line, 0)) {
      case "metadata" -> new DiffEntry.Meta(text(line, 1), text(line, 2));
      case "record" ->
          new DiffEntry.Saved(new RecordKey(text(line, 1), text(line, 2)), line.path(3));
      case "operation" -> new DiffEntry.Operation(line.path(1).asLong(), line.path(2));
      case "chunk" -> chunk(line);
      default -> throw new IOException("'" + text(line, 0) + "' starts no entry");
    };
  }

  private DiffEntry chunk(JsonNode head) throws IOException {
    var at = new ChunkPos(number(head, 1), number(head, 2), number(head, 3), number(head, 4));
    var chunk = new DiffEntry.Chunk(at, head.path(5).textValue(), new TreeMap<>());
    Box bounds = at.box();
    for (ahead = read(); ahead != null && ahead.size() == 8; ahead = read()) {
      int[] n = new int[6];
      for (int i = 0; i < n.length; i++) {
        n[i] = number(ahead, i + 1);
      }
      Box box = new Box(at.dimension(), n[0], n[1], n[2], n[3], n[4], n[5]);
      if (!bounds.contains(n[0], n[1], n[2]) || !bounds.contains(n[3], n[4], n[5])) {
        throw new IOException(Boxes.describe(box) + " lies outside " + at);
      }
      @Nullable String[] cells =
          chunk.cells().computeIfAbsent(text(ahead, 0), unused -> new String[ChunkPos.VOLUME]);
      String value = text(ahead, 7);
      for (int y = n[1] & 15; y <= (n[4] & 15); y++) {
        for (int z = n[2] & 15; z <= (n[5] & 15); z++) {
          for (int x = n[0] & 15; x <= (n[3] & 15); x++) {
            cells[x + 16 * z + 256 * y] = value;
          }
        }
      }
    }
    return chunk;
  }

  private static String text(JsonNode line, int index) throws IOException {
    if (!line.path(index).isTextual()) {
      throw new IOException("item " + (index + 1) + " is no text");
    }
    return line.get(index).textValue();
  }

  private static int number(JsonNode line, int index) throws IOException {
    if (!line.path(index).isInt()) {
      throw new IOException("item " + (index + 1) + " is no 32-bit whole number");
    }
    return line.get(index).intValue();
  }
}
