package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.BlockPos;
import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A record as it is saved. Immutable once it is committed.
 *
 * <p>Its index keys, each {@code index=key}, are saved with it, so that neither the writer nor a
 * replay calls the game's code. They are derived, so the content hash leaves them out.
 */
public final class StoredRecord implements RawRecord {
  /**
   * Where a record stands, and how it is found.
   *
   * @param attached whether it goes with the block at its position
   */
  public record Links(
      @Nullable Position position,
      boolean attached,
      @Nullable RecordKey parent,
      List<String> indexKeys) {}

  private static final Pattern ID_SEPARATORS = Pattern.compile("[@:,]");

  // The key and the links are held flat. The cache holds a hundred thousand records, and the
  // garbage collector and the readers pay for each object.
  private final String type;
  private final String id;
  private final int version;
  private final boolean isJson;
  private final byte[] value;
  private final boolean positioned;
  private final int dimension;
  private final double x;
  private final double y;
  private final double z;
  private final boolean attached;
  private final @Nullable RecordKey parent;
  private final List<String> indexKeys;
  private volatile long digest;
  private boolean blindPut;
  private int rowHint;

  /** Takes ownership of the value. A digest of 0 is worked out when it is first needed. */
  public StoredRecord(
      RecordKey key, int version, boolean isJson, byte[] value, Links links, long digest) {
    type = key.type();
    id = key.id();
    this.version = version;
    this.isJson = isJson;
    this.value = value;
    Position at = links.position;
    positioned = at != null;
    dimension = at == null ? 0 : at.dimension();
    // Adding zero turns -0.0 into 0.0, as SQLite does.
    x = at == null ? 0 : at.x() + 0.0;
    y = at == null ? 0 : at.y() + 0.0;
    z = at == null ? 0 : at.z() + 0.0;
    attached = links.attached;
    parent = links.parent;
    indexKeys = links.indexKeys;
    this.digest = digest;
  }

  /** Returns the id of the records attached to a block. */
  public static String attachedId(BlockPos block) {
    return "@" + block.dimension() + ":" + block.x() + "," + block.y() + "," + block.z();
  }

  /** Returns the block that an {@link #attachedId} names, or null for any other id. */
  public static @Nullable BlockPos attachedBlock(String id) {
    String[] parts = ID_SEPARATORS.split(id, -1);
    try {
      return parts.length != 5
          ? null
          : new BlockPos(
              Integer.parseInt(parts[1]),
              Integer.parseInt(parts[2]),
              Integer.parseInt(parts[3]),
              Integer.parseInt(parts[4]));
    } catch (NumberFormatException notABlock) {
      return null;
    }
  }

  public static String indexKey(String index, String key) {
    return index + "=" + key;
  }

  @Override
  public RecordKey key() {
    return new RecordKey(type, id);
  }

  @Override
  public int version() {
    return version;
  }

  public boolean isJson() {
    return isJson;
  }

  @Override
  public @Nullable String json() {
    return isJson ? new String(value, UTF_8) : null;
  }

  @Override
  public byte[] bytes() {
    return value.clone();
  }

  /** Returns the value itself, which the caller must not alter. */
  public byte[] value() {
    return value;
  }

  public Links links() {
    return new Links(position(), attached, parent, indexKeys);
  }

  public List<String> indexKeys() {
    return indexKeys;
  }

  @Override
  public @Nullable Position position() {
    return positioned ? new Position(dimension, x, y, z) : null;
  }

  public boolean attached() {
    return attached;
  }

  @Override
  public @Nullable BlockPos attachedTo() {
    return attached && positioned ? block() : null;
  }

  @Override
  public @Nullable RecordKey parent() {
    return parent;
  }

  /** Returns the same record, standing free at another position. */
  public StoredRecord movedTo(Position position) {
    return relinked(key(), new Links(position, false, parent, indexKeys));
  }

  /** Returns the same value under a key and with links that may differ. */
  public StoredRecord relinked(RecordKey key, Links links) {
    return new StoredRecord(key, version, isJson, value, links, 0);
  }

  /** Returns whether it differs from another only in its value and its position within a chunk. */
  public boolean isIndexedAs(StoredRecord other) {
    return version == other.version
        && positioned == other.positioned
        && attached == other.attached
        && Objects.equals(parent, other.parent)
        && indexKeys.equals(other.indexKeys)
        && block().chunk().equals(other.block().chunk());
  }

  private BlockPos block() {
    return new Position(dimension, x, y, z).block();
  }

  /** Notes, before it is committed, that nobody has looked at the row which it will replace. */
  public void markBlindPut() {
    blindPut = true;
  }

  public boolean isBlindPut() {
    return blindPut;
  }

  /** Returns where the writer last found its row, or 0. The row may have moved since. */
  public int rowHint() {
    return rowHint;
  }

  public void setRowHint(int row) {
    rowHint = row;
  }

  /** Returns its term of the content hash. */
  public long digest() {
    long known = digest;
    if (known == 0) {
      known = computeDigest();
      digest = known;
    }
    return known;
  }

  /** Returns its term if that was given or has been worked out, and otherwise 0. */
  public long knownDigest() {
    return digest;
  }

  /** Works its term out afresh, so that a stored one can be checked. */
  public long computeDigest() {
    long fresh = digestWith(isJson ? JsonDigest.of(value) : Digests.bytes(value));
    long stored = digest;
    // Format 1 may have hashed JSON as bytes, where very many of its keys collided in the parser.
    return stored != 0 && stored != fresh && stored == digestWith(Digests.bytes(value))
        ? stored
        : fresh;
  }

  private long digestWith(long ofValue) {
    long hash = Digests.combine(Digests.combine(digestOf(key()), version), ofValue);
    if (positioned) {
      hash = Digests.combine(Digests.combine(hash, attached ? 2 : 1), dimension);
      hash = Digests.combine(hash, Double.doubleToLongBits(x));
      hash = Digests.combine(hash, Double.doubleToLongBits(y));
      hash = Digests.combine(hash, Double.doubleToLongBits(z));
    }
    return parent == null ? hash : Digests.combine(hash, digestOf(parent));
  }

  private static long digestOf(RecordKey key) {
    return Digests.combine(Digests.text(key.type()), Digests.text(key.id()));
  }

  /** Returns about the memory that it holds as an object, with its key. */
  public int weight() {
    int weight = 256 + value.length + id.length();
    for (String indexKey : indexKeys) {
      weight += 64 + indexKey.length();
    }
    return weight;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredRecord that
        && x == that.x
        && y == that.y
        && z == that.z
        && isJson == that.isJson
        && Arrays.equals(value, that.value)
        && isIndexedAs(that)
        && key().equals(that.key());
  }

  @Override
  public int hashCode() {
    return key().hashCode();
  }

  @Override
  public String toString() {
    return key() + " v" + version + " " + (isJson ? json() : "(" + value.length + " bytes)");
  }
}
