package dev.worldstore.internal.journal;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A log of record history, whose rows are found through the keys of their entries.
 *
 * @param <T> its entries
 */
public abstract class RecordLog<T> {
  /** A row ends at this weight. A small batch is merged into a row of less than a quarter of it. */
  static final int ROW_WEIGHT = 256 << 10;

  private final Log log;

  RecordLog(Log log) {
    this.log = log;
  }

  public Log log() {
    return log;
  }

  abstract int weight(T entry);

  abstract void addKeys(T entry, Set<Long> keys);

  abstract void write(ByteSink out, List<T> entries, long firstRevision);

  abstract List<T> read(ByteSource in, Segment row);

  public List<T> entries(Segment row) {
    String what = row.describe(log);
    ByteSource in = new ByteSource(Compression.unpack(row.data(), what), what);
    List<T> entries = read(in, row);
    in.expectEnd();
    return entries;
  }

  /** Returns the key under which the index lists a record. Two may share a key. */
  public long keyOf(RecordKey record) {
    return key(Digests.combine(Digests.text(record.type()), Digests.text(record.id())));
  }

  /** Returns the key under which the index lists an actor. */
  public long keyOfActor(String actor) {
    return key(Digests.text(actor));
  }

  /** Four bytes keep the index small. The lowest bit keeps the two logs apart. */
  private long key(long hash) {
    return (hash >> 32 & ~1L) | (log == Log.ITEMS ? 0 : 1);
  }

  /** Returns the keys under which the index lists a row; none for a row of another log. */
  public static Set<Long> keysOf(Log log, Segment row) {
    return switch (log) {
      case ITEMS -> MoveLog.INSTANCE.keys(MoveLog.INSTANCE.entries(row));
      case VERSIONS -> VersionLog.INSTANCE.keys(VersionLog.INSTANCE.entries(row));
      default -> Set.of();
    };
  }

  /**
   * Takes a row out of the index, if it is one of record history, and returns its number of keys.
   */
  public static int unindex(StorageWriter db, Log log, long id) {
    if (log != Log.ITEMS && log != Log.VERSIONS) {
      return 0;
    }
    try {
      Set<Long> keys = keysOf(log, db.segments(log, id, id, 1).get(0));
      db.unindexKeys(id, keys);
      return keys.size();
    } catch (WorldStoreException.Damaged unreadable) {
      // Its keys stay behind. No reader looks for a row below the floor.
      return 0;
    }
  }

  Set<Long> keys(List<T> entries) {
    Set<Long> keys = new TreeSet<>();
    entries.forEach(entry -> addKeys(entry, keys));
    return keys;
  }

  static long revision(ByteSource in, Segment row, long revision) {
    if (revision < row.firstRevision() || revision > row.lastRevision()) {
      throw in.damaged("revision " + revision + " is outside its range");
    }
    return revision;
  }

  /** Appends the entries of a range of revisions, and holds only one row of them. */
  final class Appender {
    private final StorageWriter db;
    private final long last;
    private final long savedAt;
    private final List<T> row = new ArrayList<>();
    private Set<Long> indexed = Set.of();
    private long first;
    private long firstSaved;
    private long nextId = -1;
    private long weight;

    Appender(StorageWriter db, long first, long last, long savedAt) {
      this.db = db;
      this.first = first;
      this.last = last;
      this.savedAt = savedAt;
      firstSaved = savedAt;
    }

    void add(T entry) {
      if (nextId < 0) {
        start();
      }
      row.add(entry);
      weight += weight(entry);
      if (weight >= ROW_WEIGHT) {
        finish();
      }
    }

    private void start() {
      Segment tail = db.segmentAtOrBefore(log, Long.MAX_VALUE);
      List<T> entries = tail != null && tail.isFirstPart() ? entries(tail) : List.of();
      long tailWeight = entries.stream().mapToLong(RecordLog.this::weight).sum();
      if (tail != null && tail.isFirstPart() && tailWeight < ROW_WEIGHT / 4) {
        first = tail.firstRevision();
        firstSaved = tail.minTime();
        row.addAll(entries);
        weight = tailWeight;
        indexed = keys(entries);
      }
      nextId = Segment.firstId(first);
    }

    /** Writes the entries that are not yet in the database. */
    void finish() {
      if (row.isEmpty()) {
        return;
      }
      ByteSink out = new ByteSink();
      write(out, row, first);
      byte[] data = Compression.pack(out.toArray());
      db.putSegment(log, new Segment(nextId, last, firstSaved, savedAt, row.size(), data));
      Set<Long> keys = keys(row);
      keys.removeAll(indexed);
      db.indexKeys(nextId++, keys);
      indexed = Set.of();
      row.clear();
      weight = 0;
    }
  }
}
