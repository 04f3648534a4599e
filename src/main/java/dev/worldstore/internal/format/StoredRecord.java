package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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
      List<String> indexKeys) {
    public static final Links NONE = new Links(null, false, null, List.of());

    public Links {
      if (position != null) {
        // Adding zero turns -0.0 into 0.0, as SQLite does.
        position =
            new Position(
                position.dimension(), position.x() + 0.0, position.y() + 0.0, position.z() + 0.0);
      }
    }
  }

  private final RecordKey key;
  private final int version;
  private final boolean isJson;
  private final byte[] value;
  private final Links links;
  private volatile long digest;
  private boolean blindPut;

  /** Takes ownership of the value. A digest of 0 is worked out when it is first needed. */
  public StoredRecord(
      RecordKey key, int version, boolean isJson, byte[] value, Links links, long digest) {
    this.key = key;
    this.version = version;
    this.isJson = isJson;
    this.value = value;
    this.links = links;
    this.digest = digest;
  }

  /** Returns the id of the records attached to a block. */
  public static String attachedId(BlockPos block) {
    return "@" + block.dimension() + ":" + block.x() + "," + block.y() + "," + block.z();
  }

  /** Returns the block that an {@link #attachedId} names, or null for any other id. */
  public static @Nullable BlockPos attachedBlock(String id) {
    String[] parts = id.split("[@:,]", -1);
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
    return key;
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
    return links;
  }

  @Override
  public @Nullable Position position() {
    return links.position;
  }

  public boolean attached() {
    return links.attached;
  }

  @Override
  public @Nullable BlockPos attachedTo() {
    return links.attached && links.position != null ? links.position.block() : null;
  }

  @Override
  public @Nullable RecordKey parent() {
    return links.parent;
  }

  /** Returns whether it differs from another only in its value and its position within a chunk. */
  public boolean isIndexedAs(StoredRecord other) {

    return version == other.version
        && links.attached == other.links.attached
        && Objects.equals(links.parent, other.links.parent)
        && links.indexKeys.equals(other.links.indexKeys)
        && Objects.equals(chunk(), other.chunk());
  }

  private @Nullable ChunkPos chunk() {
    return links.position == null ? null : links.position.block().chunk();
  }

  /** Notes, before it is committed, that nobody has looked at the row which it will replace. */
  public void markBlindPut() {
    blindPut = true;
  }

  public boolean isBlindPut() {
    return blindPut;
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

  /** Works its term out afresh, whatever was stored. */
  public long computeDigest() {
    long hash = Digests.combine(digestOf(key), version);
    hash = Digests.combine(hash, isJson ? JsonDigest.of(value) : Digests.bytes(value));
    Position at = links.position;
    if (at != null) {
      hash = Digests.combine(Digests.combine(hash, links.attached ? 2 : 1), at.dimension());
      hash = Digests.combine(hash, Double.doubleToLongBits(at.x()));
      hash = Digests.combine(hash, Double.doubleToLongBits(at.y()));
      hash = Digests.combine(hash, Double.doubleToLongBits(at.z()));
    }
    return links.parent == null ? hash : Digests.combine(hash, digestOf(links.parent));
  }

  private static long digestOf(RecordKey key) {
    return Digests.combine(Digests.text(key.type()), Digests.text(key.id()));
  }

  /** Returns about the memory that it holds while it waits in the queue. */
  public int weight() {
    int weight = 256 + value.length + key.id().length();
    for (String indexKey : links.indexKeys) {
      weight += 64 + indexKey.length();
    }
    return weight;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredRecord that
        && key.equals(that.key)
        && version == that.version
        && isJson == that.isJson
        && Arrays.equals(value, that.value)
        && links.equals(that.links);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return key + " v" + version + " " + (isJson ? json() : "(" + value.length + " bytes)");
  }
}
