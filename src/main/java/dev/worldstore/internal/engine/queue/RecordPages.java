package dev.worldstore.internal.engine.queue;

import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.RecordBytes;
import dev.worldstore.internal.format.StoredRecord;

/**
 * Packs the records that a batch puts again and again into pages of bytes. As objects, moving
 * entities would take twice the room, and the garbage collector would stop the game to copy them.
 * The caller does the locking.
 */
final class RecordPages {
  private static final int PAGE_BYTES = 64 << 10;
  private static final int LARGEST_WEIGHT = PAGE_BYTES / 16;
  private static final int VERSION_BYTES = 48;

  private final ByteSink next = new ByteSink();
  private byte[] page = {};
  private int used;

  /** Returns whether a record is small, so that it leaves little of a page unused. */
  static boolean takes(StoredRecord record) {
    return record.weight() <= LARGEST_WEIGHT;
  }

  /** Returns a put that follows an earlier write to the same record. */
  RecordVersion pack(int change, RecordVersion earlier, StoredRecord record) {
    next.clear().u8(record.isBlindPut() ? 1 : 0).signed(record.knownDigest());
    int size = RecordBytes.writeWithoutKey(next, record).size();
    if (size > page.length - used) {
      page = new byte[Math.max(size, Math.min(2 * page.length, PAGE_BYTES))];
      used = 0;
    }
    next.copyTo(page, used);
    used += size;
    return new Packed(change, earlier, page, used - size, size);
  }

  /** A version whose record lies in a page. */
  static final class Packed extends RecordVersion {
    private final byte[] page;
    private final int start;
    private final int size;

    private Packed(int change, RecordVersion earlier, byte[] page, int start, int size) {
      super(earlier.key(), change, earlier);
      this.page = page;
      this.start = start;
      this.size = size;
    }

    @Override
    public StoredRecord record() {
      ByteSource in = new ByteSource(page, start, "A record in the queue");
      boolean blindPut = in.u8() == 1;
      long digest = in.signed();
      StoredRecord record = RecordBytes.readWithoutKey(in, key(), digest);
      if (blindPut) {
        record.markBlindPut();
      }
      return record;
    }

    @Override
    int weight() {
      return VERSION_BYTES + size;
    }
  }
}
