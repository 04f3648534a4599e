package dev.worldstore.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.BlockNames;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes a world as JSON: one item a line, and nothing that depends on the stored ids. */
public final class JsonExport implements ContentsSink {
  private static final List<String> LISTS = List.of("edits", "chunks", "records", "operations");

  private interface JsonWrite {
    void run() throws IOException;
  }

  private final JsonGenerator out;
  private final Head head;
  private BlockNames names = new BlockNames("The world", Map.of());
  private int listsBegun;

  private JsonExport(JsonGenerator out, Head head) {
    this.out = out;
    this.head = head;
  }

  /** Flushes, writes the durable revision, and returns what it wrote. */
  public static WorldInfo write(WorldReader reader, OutputStream stream) throws IOException {
    try (StorageReader db = reader.beginLong();
        JsonGenerator out = FileFormat.STRICT.createGenerator(stream)) {
      out.setPrettyPrinter(new LinePerItem());
      JsonExport export = new JsonExport(out, db.head());
      Head head = Contents.read(db, export);
      export.moveTo("operations");
      out.writeEndArray();
      out.writeEndObject();
      out.writeRaw('\n');
      return reader.describe(head, db.meta());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public void begin(SortedMap<String, String> meta, Map<Integer, String> blockNames) {
    if (meta.containsKey(MetaKeys.RETURNING_TO)) {
      throw new WorldStoreException.Conflict(
          "The world is amid a return to a save point; opening it for writing finishes that");
    }
    names = new BlockNames("The world", blockNames);
    WorldSpec spec = MetaKeys.spec(meta);
    unchecked(
        () -> {
          out.writeStartObject();
          out.writeNumberField("version", FileFormat.VERSION);
          out.writeObjectFieldStart("spec");
          out.writeStringField("seed", spec.seed().text());
          out.writeStringField("generator", spec.generator());
          out.writeNumberField("generator_version", spec.generatorVersion());
          out.writeStringField("settings", spec.settings());
          out.writeEndObject();
          out.writeNumberField("revision", head.revision());
          out.writeStringField("content_hash", Digests.hex(head.mark().contentHash()));
          out.writeNumberField("last_id", head.usage().lastId());
          out.writeObjectFieldStart("metadata");
          for (Map.Entry<String, String> item : meta.entrySet()) {
            if (!FileFormat.SPEC_KEYS.contains(item.getKey()) && !MetaKeys.isLocal(item.getKey())) {
              out.writeStringField(item.getKey(), item.getValue());
            }
          }
          out.writeEndObject();
        });
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    for (int i = 0; i < EditRuns.count(runs); i++) {
      int run = EditRuns.run(runs, i);
      String block = names.name(EditRuns.block(run));
      for (int step = 0; step < EditRuns.length(run); step++) {
        BlockPos at = Cells.block(chunk, EditRuns.cell(run) + step);
        item(
            "edits",
            () -> {
              place(at.dimension(), at.x(), at.y(), at.z());
              out.writeStringField("block", block);
            });
      }
    }
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    item(
        "chunks",
        () -> {
          place(chunk.dimension(), chunk.x(), chunk.y(), chunk.z());
          out.writeStringField("saved_at", Instant.ofEpochSecond(data.savedAt()).toString());
          if (data.blocks() != null) {
            out.writeBooleanField("generated", data.generated());
            blocks(data.blocks().cells());
          }
          if (!data.layers().isEmpty()) {
            out.writeObjectFieldStart("layers");
            for (Map.Entry<String, LayerCube> layer : data.layers().entrySet()) {
              byte[] cells = layer.getValue().cells();
              runs(layer.getKey(), cell -> cells[cell] & 0xff, value -> value);
            }
            out.writeEndObject();
          }
        });
  }

  private void blocks(char[] cells) throws IOException {
    Map<Integer, Integer> places = new HashMap<>();
    out.writeArrayFieldStart("palette");
    for (int cell = 0; cell < Cells.COUNT; cell++) {
      if ((cell == 0 || cells[cell] != cells[cell - 1])
          && places.putIfAbsent((int) cells[cell], places.size()) == null) {
        out.writeString(names.name(cells[cell]));
      }
    }
    out.writeEndArray();
    runs("blocks", cell -> cells[cell], id -> requireNonNull(places.get(id)));
  }

  private void runs(String field, IntUnaryOperator cells, IntUnaryOperator shown)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (int start = 0, end = 1; start < Cells.COUNT; end++) {
      if (end == Cells.COUNT || cells.applyAsInt(end) != cells.applyAsInt(start)) {
        out.writeNumber(end - start);
        out.writeNumber(shown.applyAsInt(cells.applyAsInt(start)));
        start = end;
      }
    }
    out.writeEndArray();
  }

  @Override
  public void record(StoredRecord record) {
    item(
        "records",
        () -> {
          key(record.key());
          out.writeNumberField("version", record.version());
          links(record.links());
          String json = record.isJson() ? wellFormed(record.value()) : null;
          if (json != null) {
            out.writeFieldName("value");
            out.writeRawValue(json);
          } else {
            out.writeBinaryField(record.isJson() ? "malformed_value" : "bytes", record.value());
          }
        });
  }

  private void links(StoredRecord.Links links) throws IOException {
    Position at = links.position();
    if (at != null) {
      out.writeObjectFieldStart("position");
      dimension(at.dimension());
      out.writeNumberField("x", at.x());
      out.writeNumberField("y", at.y());
      out.writeNumberField("z", at.z());
      out.writeEndObject();
    }
    if (links.attached()) {
      out.writeBooleanField("attached", true);
    }
    if (links.parent() != null) {
      out.writeObjectFieldStart("parent");
      key(links.parent());
      out.writeEndObject();
    }
    if (!links.indexKeys().isEmpty()) {
      out.writeFieldName("index_keys");
      out.writeArray(links.indexKeys().toArray(String[]::new), 0, links.indexKeys().size());
    }
  }

  /** A game's own serializer can write anything, and that must not break the file. */
  private static @Nullable String wellFormed(byte[] json) {
    try (JsonParser in = FileFormat.STRICT.createParser(json)) {
      byte[] value = in.nextToken() == null ? null : FileFormat.compactValue(in);
      return value == null || in.nextToken() != null ? null : new String(value, UTF_8);
    } catch (IOException | WorldStoreException.Invalid e) {
      return null;
    }
  }

  @Override
  public void operation(long revision, Effect.Operation operation) {
    item(
        "operations",
        () -> {
          out.writeNumberField("revision", revision);
          out.writeNumberField("code", operation.code());
          out.writeFieldName("values");
          out.writeArray(operation.parameters(), 0, operation.parameters().length);
        });
  }

  private void key(RecordKey key) throws IOException {
    out.writeStringField("type", key.type());
    out.writeStringField("id", key.id());
  }

  private void place(int dimension, int x, int y, int z) throws IOException {
    dimension(dimension);
    out.writeNumberField("x", x);
    out.writeNumberField("y", y);
    out.writeNumberField("z", z);
  }

  private void dimension(int dimension) throws IOException {
    if (dimension != 0) {
      out.writeNumberField("dimension", dimension);
    }
  }

  private void item(String list, JsonWrite fields) {
    unchecked(
        () -> {
          moveTo(list);
          out.writeStartObject();
          fields.run();
          out.writeEndObject();
        });
  }

  /** Begins a list, after any empty ones before it. */
  private void moveTo(String list) throws IOException {
    while (listsBegun <= LISTS.indexOf(list)) {
      if (listsBegun > 0) {
        out.writeEndArray();
      }
      out.writeArrayFieldStart(LISTS.get(listsBegun++));
    }
  }

  private static void unchecked(JsonWrite step) {
    try {
      step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
