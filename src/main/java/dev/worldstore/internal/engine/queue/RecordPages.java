package dev.worldstore.internal.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.RecordBytes;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds records, each at a <i>place</i>. Small ones are packed into pages of bytes: as objects,
 * moving entities would take twice the room, and the garbage collector would stop the game to copy
 * them. The caller does the locking.
 */
final class RecordPages {
  /** The place of no record. The places below it are of large records. */
  static final long NONE = -1;

  private static final int PAGE_BYTES = 32 << 10;
  private static final int LARGEST_PACKED = 1024;
  private static final byte[] NO_PAGE = {};

  private final List<@Nullable StoredRecord> large = new ArrayList<>();
  private final List<byte[]> pages = new ArrayList<>();
  private final ByteSink packed = new ByteSink(128);
  private byte[] page = NO_PAGE;
  private int used;

  long add(@Nullable StoredRecord record) {
    if (record == null) {
      return NONE;
    }
    if (record.weight() > LARGEST_PACKED) {
      large.add(record);
      return NONE - large.size();
    }
    packed.clear().u8(record.isBlindPut() ? 1 : 0).signed(record.knownDigest());
    long place = reserve(RecordBytes.writeWithoutKey(packed, record).size());
    packed.copyTo(page, start(place));
    return place;
  }

  /** Adds a record that another holds. */
  long add(RecordPages from, long place) {
    if (place < 0) {
      return add(from.unpacked(place));
    }
    long copy = reserve(size(place));
    System.arraycopy(from.pageOf(place), start(place), page, start(copy), size(place));
    return copy;
  }

  /** Returns the record at a place. A packed one is a new object each time. */
  @Nullable StoredRecord get(long place, RecordKey key) {
    if (place < 0) {
      return unpacked(place);
    }
    ByteSource in = new ByteSource(pageOf(place), start(place), "A record in the queue");
    boolean blindPut = in.u8() == 1;
    long digest = in.signed();
    StoredRecord record = RecordBytes.readWithoutKey(in, key, digest);
    if (blindPut) {
      record.markBlindPut();
    }
    return record;
  }

  /** Lets go of a record if it is large. Its place then has none. */
  void release(long place) {
    if (place < NONE) {
      large.set(index(place), null);
    }
  }

  /** Returns about the memory that a place holds. */
  int weight(long place) {
    return place < NONE ? requireNonNull(unpacked(place)).weight() : place < 0 ? 0 : size(place);
  }

  private @Nullable StoredRecord unpacked(long place) {
    return place == NONE ? null : large.get(index(place));
  }

  private long reserve(int size) {
    if (size > page.length - used) {
      byte[] next = new byte[Math.max(size, Math.min(2 * page.length, PAGE_BYTES))];
      pages.add(next);
      page = next;
      used = 0;
    }
    used += size;
    return (long) (pages.size() - 1) << 32 | (long) (used - size) << 16 | size;
  }

  private byte[] pageOf(long place) {
    return pages.get((int) (place >> 32));
  }

  private static int start(long place) {
    return (char) (place >> 16);
  }

  private static int size(long place) {
    return (char) place;
  }

  private static int index(long place) {
    return (int) (NONE - 1 - place);
  }
}
