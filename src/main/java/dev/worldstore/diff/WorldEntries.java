package dev.worldstore.diff;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.worldstore.Blocks;
import dev.worldstore.ChunkPos;
import dev.worldstore.Operations;
import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An open world's contents, read a page at a time. */
final class WorldEntries implements DiffEntry.Source {
  /** What tells one copy of a world from another, and what the store derives from the contents. */
  private static final Pattern NOT_CONTENTS =
      Pattern.compile("world_id|created|(indexes|layer|record_version):.*");

  private static final List<String> BYTES =
      IntStream.range(0, 256).mapToObj(String::valueOf).toList();
  private static final int KEYS_A_PAGE = 1024;
  private static final int RECORDS_A_PAGE = 32;

  private final World world;
  private final Iterator<Map.Entry<String, String>> metadata;
  private final Pages<ChunkPos> edited;
  private final Pages<ChunkPos> stored;
  private final Pages<RawRecord> records;
  private final Pages<Operations.Raw> operations;
  private long operationIndex;

  WorldEntries(World world) {
    this.world = world;
    metadata = world.info().metadata().entrySet().iterator();
    edited = new Pages<>(last -> world.editedChunks(last, KEYS_A_PAGE));
    stored = new Pages<>(last -> world.storedChunks(last, KEYS_A_PAGE));
    records =
        new Pages<>(last -> world.rawRecords(last == null ? null : last.key(), RECORDS_A_PAGE));
    operations =
        new Pages<>(last -> world.operations().rawAfter(last == null ? 0 : last.revision()));
  }

  @Override
  public @Nullable DiffEntry next() {
    while (metadata.hasNext()) {
      Map.Entry<String, String> item = metadata.next();
      if (!NOT_CONTENTS.matcher(item.getKey()).matches()) {
        return new DiffEntry.Meta(item.getKey(), item.getValue());
      }
    }
    ChunkPos chunk = nextChunk();
    if (chunk != null) {
      return chunk(chunk);
    }
    RawRecord record = records.take();
    if (record != null) {
      return saved(record);
    }
    Operations.Raw operation = operations.take();
    return operation == null ? null : operation(operation);
  }

  private @Nullable ChunkPos nextChunk() {
    ChunkPos a = edited.peek();
    ChunkPos b = stored.peek();
    int order = a == null ? 1 : b == null ? -1 : a.compareTo(b);
    if (order == 0) {
      stored.take();
    }
    return (order <= 0 ? edited : stored).take();
  }

  private DiffEntry chunk(ChunkPos chunk) {
    Blocks blocks = world.readBlocks(chunk.box());
    SortedMap<String, @Nullable String[]> cells = new TreeMap<>();
    int[] ground = new int[ChunkPos.VOLUME];
    int[] edits = new int[ChunkPos.VOLUME];
    Arrays.fill(edits, World.NO_BLOCK);
    blocks.copyTo(ground);
    blocks.applyEditsTo(edits);
    Arrays.setAll(ground, cell -> edits[cell] == World.NO_BLOCK ? ground[cell] : World.NO_BLOCK);
    addNames(cells, DiffEntry.Chunk.EDIT, edits);
    addNames(cells, DiffEntry.Chunk.GROUND, ground);

    List<String> parts = new ArrayList<>();
    StoredChunk whole = blocks.storedChunks().get(chunk);
    if (whole != null) {
      parts.add(whole.origin().name().toLowerCase(Locale.ROOT) + " blocks");
    }
    byte[] bytes = new byte[ChunkPos.VOLUME];
    for (String layer : blocks.layers()) {
      blocks.copyLayerTo(layer, bytes);
      String[] values = new String[ChunkPos.VOLUME];
      Arrays.setAll(values, cell -> BYTES.get(bytes[cell] & 0xff));
      cells.put("layer " + layer, values);
      parts.add("layer " + layer);
    }
    return new DiffEntry.Chunk(chunk, parts.isEmpty() ? null : String.join(", ", parts), cells);
  }

  private void addNames(Map<String, @Nullable String[]> cells, String aspect, int[] ids) {
    @Nullable String[] names = null;
    for (int cell = 0; cell < ids.length; cell++) {
      if (ids[cell] != World.NO_BLOCK) {
        names = names == null ? new String[ids.length] : names;
        names[cell] = world.blockName(ids[cell]);
      }
    }
    if (names != null) {
      cells.put(aspect, names);
    }
  }

  private static DiffEntry saved(RawRecord record) {
    ObjectNode value = Listing.JSON.createObjectNode().put("version", record.version());
    Position at = record.position();
    if (at != null) {
      value
          .putObject(record.attachedTo() != null ? "attached" : "position")
          .put("dimension", at.dimension())
          .put("x", at.x())
          .put("y", at.y())
          .put("z", at.z());
    }
    RecordKey parent = record.parent();
    if (parent != null) {
      value.put("parent", parent.toString());
    }
    String json = record.json();
    try {
      if (json == null) {
        value.put("bytes", HexFormat.of().formatHex(record.bytes()));
      } else {
        value.set("data", Listing.JSON.readTree(json));
      }
    } catch (JsonProcessingException writtenByACustomSerializer) {
      value.put("text", json);
    }
    return new DiffEntry.Saved(record.key(), value);
  }

  private DiffEntry operation(Operations.Raw operation) {
    ObjectNode value = Listing.JSON.createObjectNode().put("code", operation.code());
    ArrayNode values = value.putArray("values");
    Arrays.stream(operation.values()).forEach(values::add);
    return new DiffEntry.Operation(operationIndex++, value);
  }
}
