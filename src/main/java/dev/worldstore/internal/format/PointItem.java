package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one row of the save points holds: a part of the world as it was, or an entry in the list of
 * points. Keys start with the item's kind, so they sort in the order in which a return writes.
 */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and compared by their encodings.
public sealed interface PointItem {
  String key();

  /** A null value says that the key was not set. */
  record Meta(String name, @Nullable String value) implements PointItem {
    /** A name may be too long for an index, so the key has its digest. */
    @Override
    public String key() {
      return "1:" + UUID.nameUUIDFromBytes(new ByteSink().text(name).toArray());
    }
  }

  /** The time of saving is not kept. */
  record Stored(ChunkPos chunk, ChunkData data) implements PointItem {
    @Override
    public String key() {
      return "2:" + place(chunk);
    }
  }

  record Edits(ChunkPos chunk, byte[] runs) implements PointItem {
    @Override
    public String key() {
      return "3:" + place(chunk);
    }
  }

  /** A null value says that there was no such record. */
  record OfRecord(RecordKey record, @Nullable StoredRecord value) implements PointItem {
    @Override
    public String key() {
      return "4:" + record.type() + " " + record.id();
    }
  }

  /** An operation that was cut from the log, and its place there. */
  record Operation(long index, Effect.Operation operation) implements PointItem {
    @Override
    public String key() {
      return "5:" + Digests.hex(index);
    }
  }

  /** A point. Its revision is also the number under which its rows are kept. */
  record Point(String name, long revision, long time, long contentHash, long operations)
      implements PointItem {
    public static final String PREFIX = "6:";

    @Override
    public String key() {
      return PREFIX + name;
    }
  }

  record Thumbnail(String name, byte[] image) implements PointItem {
    public static final String PREFIX = "7:";

    @Override
    public String key() {
      return PREFIX + name;
    }
  }

  private static String place(ChunkPos chunk) {
    return chunk.dimension() + "," + chunk.x() + "," + chunk.z() + "," + chunk.y();
  }
}
