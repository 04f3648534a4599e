package dev.worldstore.internal.transfer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.Seed;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.OperationTypes;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.InfoSnapshot;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Untrusted;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON file, in one pass, into storage that is not yet a world. Nothing is kept in memory
 * for a later key: the rows are written as they come, and the spec and the head at the end.
 */
public final class JsonImport {
  private static final int SHALLOW_DEPTH = 8;

  private final JsonInput in;
  private final BaseWriter base;
  private final Instant now;
  private final BlockIds names = new BlockIds();
  private final NavigableMap<String, String> meta = new TreeMap<>();
  private final Set<String> layers = new HashSet<>();
  private final EditMerger edits;
  private final OperationItems operations;
  private final PositionCheck positions;
  private final Set<String> movableTypes = new HashSet<>();
  private @Nullable WorldStoreException firstMismatch;
  private WorldSpec spec = WorldSpec.of(Seed.of(0), "none", 1);
  private @Nullable ChunkPos highestChunk;
  private @Nullable RecordKey highestRecord;
  private String contentHash = "";
  private long revision = 1;
  private long lastId;
  private long metaChars;

  private JsonImport(JsonInput in, BaseWriter base, Settings settings) {
    this.in = in;
    this.base = base;
    now = settings.clock().instant();
    positions = new PositionCheck(settings.recordTypes());
    edits = new EditMerger(base);
    operations = new OperationItems(in, base);
    base.begin(new TreeMap<>(), names.byId());
  }

  /** Fills the storage, and returns what it holds. */
  public static WorldInfo read(InputStream json, String slot, Storage storage, Settings settings) {
    try (JsonParser parser = FileFormat.LENIENT.createParser(json);
        BaseWriter base = new BaseWriter(storage)) {
      JsonImport reader = new JsonImport(new JsonInput(parser), base, settings);
      reader.readAll(parser);
      if (!settings.operations().isEmpty()) {
        new OperationTypes(settings.operations())
            .validate(reader.spec, base.written(), reader.operations.lastRevision());
      }
      Head head = reader.finish();
      return new InfoSnapshot(slot, storage.formatVersion(), head, reader.meta, storage.bytes());
    } catch (CharConversionException e) {
      throw new WorldStoreException.Invalid(
          "The JSON is not in UTF-8, UTF-16 or UTF-32: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void readAll(JsonParser parser) throws IOException {
    try {
      if (parser.nextToken() == null) {
        throw new WorldStoreException.Invalid("it is empty");
      }
      in.object(this::readField, "version", "spec");
      if (parser.nextToken() != null) {
        throw new WorldStoreException.Invalid("there is more after the closing brace");
      }
    } catch (WorldStoreException.Invalid e) {
      throw refusal(String.valueOf(e.getMessage()), e);
    } catch (JsonProcessingException e) {
      // Jackson's advice is about its own settings, which the user cannot change.
      String problem =
          e.getOriginalMessage()
              .replaceFirst(
                  "(?s)( \\(start marker| \\(for \\w+ starting|, from `|: enable `).*", "");
      throw refusal(problem.contains("UTF-8") ? problem + "; save the file as UTF-8" : problem, e);
    }
  }

  private WorldStoreException refusal(String problem, @Nullable Exception cause) {
    return new WorldStoreException.Invalid(
        "The JSON is refused in " + in.where() + ": " + problem, cause);
  }

  private void readField(String key) throws IOException {
    switch (key) {
      case "version" -> readVersion();
      case "spec" -> {
        in.object(this::readSpecField, "seed");
        MetaKeys.of(spec);
      }
      case "revision" -> revision = in.whole(0, Untrusted.MAX_REVISION);
      case "content_hash" -> contentHash = in.scalar();
      case "last_id" -> lastId = in.whole(0, Long.MAX_VALUE);
      case "metadata" -> in.object(this::readMeta);
      case "edits" -> in.list(Long.MAX_VALUE, this::readEdit);
      case "chunks" -> in.list(Long.MAX_VALUE, this::readChunk);
      case "records" -> in.list(Long.MAX_VALUE, this::readRecord);
      case "operations" -> in.list(Long.MAX_VALUE, operations::read);
      default ->
          throw JsonInput.unknownKey(
              "version, spec, revision, content_hash, last_id, metadata, edits, chunks, records, operations");
    }
  }

  private void readVersion() throws IOException {
    long version = in.whole(1, Long.MAX_VALUE);
    if (version > FileFormat.VERSION) {
      throw new WorldStoreException.UnsupportedFormat(
          "The JSON is in version "
              + version
              + ", and this release reads up to version "
              + FileFormat.VERSION);
    }
  }

  private void readSpecField(String key) throws IOException {
    spec =
        switch (key) {
          case "seed" ->
              new WorldSpec(
                  Seed.parse(in.scalar()),
                  spec.generator(),
                  spec.generatorVersion(),
                  spec.settings());
          case "generator" ->
              new WorldSpec(spec.seed(), in.text(), spec.generatorVersion(), spec.settings());
          case "generator_version" ->
              new WorldSpec(spec.seed(), spec.generator(), in.integer(), spec.settings());
          case "settings" -> spec.withSettings(in.text());
          default -> throw JsonInput.unknownKey("seed, generator, generator_version, settings");
        };
  }

  private void readMeta(String key) throws IOException {
    if (FileFormat.SPEC_KEYS.contains(key) || MetaKeys.isLocal(key)) {
      throw new WorldStoreException.Invalid("the store sets this key itself, or from \"spec\"");
    }
    String value = key.equals(MetaKeys.CREATED) ? in.time().toString() : in.scalar();
    Untrusted.meta(key, value);
    metaChars = Untrusted.metaChars(metaChars, key, value);
    meta.put(key, value);
    if (key.startsWith(MetaKeys.LAYER)) {
      addLayer(key.substring(MetaKeys.LAYER.length()));
    }
  }

  private void readEdit() throws IOException {
    PlaceFields place = new PlaceFields();
    int[] block = {0};
    in.object(
        key -> {
          if (key.equals("block")) {
            block[0] = names.idOf(in.text());
          } else if (!place.readWhole(in, key)) {
            throw JsonInput.unknownKey(PlaceFields.KEYS + ", block");
          }
        },
        "x",
        "y",
        "z",
        "block");
    edits.add(place.position().block(), block[0]);
  }

  private void readChunk() throws IOException {
    ChunkItem item = new ChunkItem(in, names, now);
    ChunkPos chunk = item.position();
    // Only a chunk that comes out of order can be a duplicate, so a sorted file needs no look-ups.
    if (highestChunk == null || chunk.compareTo(highestChunk) > 0) {
      highestChunk = chunk;
    } else if (!base.written().chunks(List.of(chunk)).get(0).isEmpty()) {
      throw new WorldStoreException.Invalid(chunk + " comes twice");
    }
    ChunkData data = item.data();
    data.layers().keySet().forEach(this::addLayer);
    base.chunk(chunk, data);
  }

  private void addLayer(String name) {
    layers.add(name);
    Untrusted.layerCount(layers.size());
  }

  private void readRecord() throws IOException {
    StoredRecord record = RecordItem.read(in);
    if (highestRecord == null || record.key().compareTo(highestRecord) > 0) {
      highestRecord = record.key();
    } else if (base.written().record(record.key()) != null) {
      throw new WorldStoreException.Invalid(record.key() + " comes twice");
    }
    refuseCycle(record);
    String mismatch = firstMismatch == null ? positions.mismatch(record) : null;
    if (mismatch != null) {
      firstMismatch = refusal(mismatch, null);
    }
    if (!record.attached() && movableTypes.add(record.key().type())) {
      metaChars = Untrusted.metaChars(metaChars, MetaKeys.EDITED + record.key().type(), "");
    }
    base.record(record);
  }

  /** Refuses a record that is its own ancestor. A cycle is found when its last record is read. */
  private void refuseCycle(StoredRecord record) {
    RecordKey above = record.parent();
    for (int depth = 0; above != null; depth++) {
      if (above.equals(record.key())) {
        throw new WorldStoreException.Invalid(
            "Record "
                + above
                + " cannot have the parent "
                + record.parent()
                + ": that would make a cycle");
      }
      StorageReader db = base.written();
      // A record without children cannot close a cycle. Checking that keeps long chains quick.
      if (depth == SHALLOW_DEPTH
          && db.records(RecordQuery.childrenOf(null, record.key()).paged(null, 1)).isEmpty()) {
        return;
      }
      StoredRecord ancestor = db.record(above);
      above = ancestor == null ? null : ancestor.parent();
    }
  }

  private Head finish() {
    edits.flush();
    MetaKeys.ofNewWorld(spec, now).forEach(meta::putIfAbsent);
    layers.forEach(layer -> meta.putIfAbsent(MetaKeys.LAYER + layer, ""));
    if (!contentHash.equals(Digests.hex(base.contentHash()))) {
      distrustDerivedValues();
    }
    base.begin(meta, names.byId());
    // Revision 0 is the empty world on every timeline.
    boolean empty = base.counts().equals(Head.Counts.ZERO);
    long last = Math.max(revision, Math.max(operations.lastRevision(), empty ? 0 : 1));
    long chain = last == 0 ? 0 : Digests.text(MetaKeys.worldId(meta).toString());
    return base.finish(
        last, chain, new Head.Usage(now.toEpochMilli(), now.toEpochMilli(), 0, lastId));
  }

  /**
   * Handles a file that was edited: its positions and index keys may no longer fit its values. The
   * game works them out anew when it registers each type. An unedited export is taken as it is.
   */
  private void distrustDerivedValues() {
    if (firstMismatch != null) {
      throw firstMismatch;
    }
    meta.keySet().removeIf(key -> key.startsWith(MetaKeys.INDEXES));
    movableTypes.forEach(type -> meta.put(MetaKeys.EDITED + type, ""));
  }
}
