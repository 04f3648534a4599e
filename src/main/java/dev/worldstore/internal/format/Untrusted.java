package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.BlockPos;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks data from a file or a peer against the rules that apply to the game's own changes. Each
 * method throws {@link WorldStoreException.Invalid}, or {@code Damaged} for cells that do not
 * decode.
 */
public final class Untrusted {
  /** The start of the year 0, in seconds since 1970. */
  public static final long FIRST_SECOND = -62_167_219_200L;

  /** The end of the year 9999. */
  public static final long LAST_SECOND = 253_402_300_799L;

  /** The highest revision; a journal row's id must have room for it. */
  public static final long MAX_REVISION = 1L << 42;

  // Changes built side by side may each have seen room, so a sound world may be a little past
  // these.
  private static final int MAX_LAYERS = 4 * Limits.LAYERS;
  private static final long MAX_META_CHARS = 2L * Limits.META_CHARS;

  private Untrusted() {}

  /** Checks a time in seconds since 1970: from the year 0 to the year 9999. */
  public static long seconds(long seconds) {
    return Limits.range("A time in seconds since 1970", seconds, FIRST_SECOND, LAST_SECOND);
  }

  public static String blockName(String name) {
    return Limits.text("A block's name", name, 1, Limits.BLOCK_NAME_CHARS);
  }

  public static StoredRecord record(StoredRecord record) {
    Limits.key(record.key());
    Limits.range("A record's version", record.version(), 1, Integer.MAX_VALUE);
    Limits.range("A record's size in bytes", record.value().length, 0, Limits.RECORD_BYTES);
    String json = record.json();
    if (json != null
        && (json.indexOf(0) >= 0 || !Arrays.equals(json.getBytes(UTF_8), record.value()))) {
      throw new WorldStoreException.Invalid("The JSON of " + record.key() + " is not UTF-8 text");
    }
    Position at = record.position();
    if (at != null && !Limits.isInWorld(at)) {
      throw new WorldStoreException.Invalid(at + " lies outside the 32-bit block coordinates");
    }
    if (record.attached() && (at == null || !isAttachedAt(record.key(), at))) {
      throw new WorldStoreException.Invalid(
          "An attached record has its block's position, in whole numbers, and the id @DIMENSION:X,Y,Z");
    }
    RecordKey parent = record.parent();
    if (parent != null && Limits.key(parent).equals(record.key())) {
      throw new WorldStoreException.Invalid("Record " + parent + " is its own parent");
    }
    Limits.range("The number of index keys", record.indexKeys().size(), 0, Limits.INDEXES);
    for (String indexKey : record.indexKeys()) {
      int equals = indexKey.indexOf('=');
      Limits.identifier("The index", indexKey.substring(0, Math.max(0, equals)));
      Limits.text("An index key", indexKey.substring(equals + 1), 0, Limits.INDEX_KEY_CHARS);
    }
    return record;
  }

  private static boolean isAttachedAt(RecordKey key, Position at) {
    BlockPos block = at.block();
    return at.equals(new Position(block.dimension(), block.x(), block.y(), block.z()))
        && key.id().equals(StoredRecord.attachedId(block));
  }

  public static Effect.Operation operation(Effect.Operation operation) {
    for (double parameter : operation.parameters()) {
      if (!Double.isFinite(parameter)) {
        throw new WorldStoreException.Invalid("An operation has the value " + parameter);
      }
    }
    return operation;
  }

  public static String pointName(String name) {
    return Limits.text("A save point's name", name, 1, Limits.ID_CHARS);
  }

  public static byte[] thumbnail(byte[] image) {
    Limits.range("A thumbnail's size in bytes", image.length, 0, Limits.THUMBNAIL_BYTES);
    return image;
  }

  public static void meta(String key, @Nullable String value) {
    Limits.text("A property's name", key, 1, 2 * Limits.BLOCK_NAME_CHARS);
    if (value == null) {
      return;
    }
    Limits.text("Property " + key, value, 0, Limits.META_VALUE_CHARS);
    if (key.startsWith(MetaKeys.BLOCK_ALIAS)) {
      blockName(value);
    } else if (key.equals(Property.SPAWN.key())) {
      Property.SPAWN.parse(value);
    }
  }

  /** Returns the size of metadata so far with one more item, or refuses it past the limit. */
  public static long metaChars(long chars, String key, String value) {
    return Limits.range(
        "The metadata's length", chars + key.length() + value.length(), 0, MAX_META_CHARS);
  }

  /** Checks that a world with this metadata could be opened. */
  public static void wholeMeta(Map<String, String> meta) {
    MetaKeys.of(MetaKeys.spec(meta));
    MetaKeys.created(meta);
    long chars = 0;
    int layers = 0;
    for (Map.Entry<String, String> item : meta.entrySet()) {
      chars = metaChars(chars, item.getKey(), item.getValue());
      layers += item.getKey().startsWith(MetaKeys.LAYER) ? 1 : 0;
    }
    layerCount(layers);
  }

  public static void layerCount(int layers) {
    Limits.range("The number of layers", layers, 0, MAX_LAYERS);
  }
}
