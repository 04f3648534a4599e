package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Runs of edits, each with its revision and the block that it replaced. Runs at one position are in
 * order of time; a batch's runs are grouped by chunk, so that a chunk's history lies together.
 *
 * <p>A run is a range of cells, and may span rows. Stored id 0 means "no edit". What shows in its
 * place is the run's <i>ground</i>: the stored chunk's block, or 0 where no chunk is stored.
 */
public final class EditLog {
  /** The most runs in one segment. */
  public static final int SEGMENT_RUNS = 4096;

  // Neighbouring runs in one chunk are a group. A reference for each run would slow the collector.
  private ChunkPos[] groupChunks = new ChunkPos[4];
  private int[] groupStarts = new int[4];
  private int groups;

  private int[] groupOf;
  private long[] revisions;
  private long[] runs;
  private char[] grounds;
  private boolean knowsGround = true;
  private int size;

  public EditLog() {
    this(4);
  }

  EditLog(int capacity) {
    groupOf = new int[capacity];
    revisions = new long[capacity];
    runs = new long[capacity];
    grounds = new char[capacity];
  }

  static long pack(int cell, int length, int oldBlock, int newBlock) {
    return (long) cell << 48 | (long) length << 32 | (long) oldBlock << 16 | newBlock;
  }

  static int cellOf(long run) {
    return (int) (run >>> 48);
  }

  static int lengthOf(long run) {
    return (char) (run >>> 32);
  }

  static int oldBlockOf(long run) {
    return (char) (run >>> 16);
  }

  static int newBlockOf(long run) {
    return (char) run;
  }

  public void add(ChunkPos chunk, long revision, int cell, int length, int oldBlock, int newBlock) {
    int at = extend(chunk, 1);
    revisions[at] = revision;
    runs[at] = pack(cell, length, oldBlock, newBlock);
    grounds[at] = 0;
  }

  /** Adds some cells of run {@code i} of another log, over the ground given. */
  public void add(EditLog other, int i, int cell, int length, int ground) {
    add(other.chunk(i), other.revision(i), cell, length, other.oldBlock(i), other.newBlock(i));
    grounds[size - 1] = (char) ground;
  }

  /** Adds run {@code i} of another log. */
  public void add(EditLog other, int i) {
    int at = extend(other.chunk(i), 1);
    revisions[at] = other.revisions[i];
    runs[at] = other.runs[i];
    grounds[at] = other.grounds[i];
  }

  /** Adds some of a chunk's runs, whose change 0 has {@code firstRevision}. */
  void add(ChunkPos chunk, long firstRevision, ResolvedRuns source, int from, int count) {
    int at = extend(chunk, count);
    System.arraycopy(source.runs, from, runs, at, count);
    System.arraycopy(source.grounds, from, grounds, at, count);
    for (int i = 0; i < count; i++) {
      revisions[at + i] = firstRevision + source.changes[from + i];
    }
  }

  /** Makes room for some runs in a chunk, and returns the index of the first. */
  private int extend(ChunkPos chunk, int count) {
    reserve(count);
    if (groups == 0 || !groupChunks[groups - 1].equals(chunk)) {
      if (groups == groupChunks.length) {
        groupStarts = Arrays.copyOf(groupStarts, groups * 4);
        groupChunks = Arrays.copyOf(groupChunks, groups * 4);
      }
      groupStarts[groups] = size;
      groupChunks[groups++] = chunk;
    }
    Arrays.fill(groupOf, size, size + count, groups - 1);
    size += count;
    return size - count;
  }

  private void reserve(int count) {
    if (size + count > runs.length) {
      int capacity = Math.max(size + count, size * 2);
      groupOf = Arrays.copyOf(groupOf, capacity);
      revisions = Arrays.copyOf(revisions, capacity);
      runs = Arrays.copyOf(runs, capacity);
      grounds = Arrays.copyOf(grounds, capacity);
    }
  }

  public void clear() {
    size = 0;
    groups = 0;
  }

  public int size() {
    return size;
  }

  public ChunkPos chunk(int i) {
    return groupChunks[groupOf[i]];
  }

  public long revision(int i) {
    return revisions[i];
  }

  public int cell(int i) {
    return cellOf(runs[i]);
  }

  public int length(int i) {
    return lengthOf(runs[i]);
  }

  public int oldBlock(int i) {
    return oldBlockOf(runs[i]);
  }

  public int newBlock(int i) {
    return newBlockOf(runs[i]);
  }

  public int ground(int i) {
    return grounds[i];
  }

  /** Returns the stored id of the block that showed before a run: its old edit, or the ground. */
  public int shownBefore(int i) {
    return oldBlock(i) != 0 ? oldBlock(i) : grounds[i];
  }

  public int shownAfter(int i) {
    return newBlock(i) != 0 ? newBlock(i) : grounds[i];
  }

  /** Returns false for a row of format 1, which has no ground. */
  public boolean knowsGround() {
    return knowsGround;
  }

  /** Returns what run {@code i} added to the content hash. */
  public long hashChange(int i, IntToLongFunction nameHash) {
    return Digests.editFactor(chunk(i))
        * Digests.cells(cell(i), length(i))
        * (nameHash.applyAsLong(newBlock(i)) - nameHash.applyAsLong(oldBlock(i)));
  }

  int groups() {
    return groups;
  }

  /** Returns the index of a group's first run; past the last group, the size. */
  int groupStart(int group) {
    return group == groups ? size : groupStarts[group];
  }

  long blocksIn(int group) {
    long blocks = 0;
    for (int i = groupStart(group), end = groupStart(group + 1); i < end; i++) {
      blocks += length(i);
    }
    return blocks;
  }

  /** Writes the runs a column at a time, which is what makes them compress. */
  public ByteSink write(ByteSink out, long firstRevision) {
    out.unsigned(size);
    ChunkPos last = ChunkPos.of(0, 0, 0);
    for (int group = 0; group < groups; group++) {
      ChunkPos chunk = groupChunks[group];
      out.signed((long) chunk.dimension() - last.dimension()).signed((long) chunk.x() - last.x());
      out.signed((long) chunk.y() - last.y()).signed((long) chunk.z() - last.z());
      out.unsigned(groupStart(group + 1) - groupStart(group));
      last = chunk;
    }
    for (int i = 0; i < size; i++) {
      out.signed(revisions[i] - (i == 0 ? firstRevision : revisions[i - 1]));
    }
    for (int i = 0; i < size; i++) {
      out.signed(cell(i) - (i == 0 ? 0 : cell(i - 1)));
    }
    for (int shift = 32; shift >= 0; shift -= 16) {
      for (int i = 0; i < size; i++) {
        out.unsigned((char) (runs[i] >> shift));
      }
    }
    int withGround = size;
    while (withGround > 0 && grounds[withGround - 1] == 0) {
      withGround--;
    }
    out.unsigned(withGround);
    for (int i = 0; i < withGround; i++) {
      out.unsigned(grounds[i]);
    }
    return out;
  }

  /** Reads at most {@link #SEGMENT_RUNS} runs, whose revisions must lie in the range given. */
  public static EditLog read(ByteSource in, long firstRevision, long lastRevision) {
    return readInto(new EditLog(0), in, firstRevision, lastRevision);
  }

  private static EditLog readInto(
      EditLog log, ByteSource in, long firstRevision, long lastRevision) {
    int size = in.upTo(SEGMENT_RUNS);
    log.clear();
    log.reserve(size);
    ChunkPos chunk = ChunkPos.of(0, 0, 0);
    while (log.size < size) {
      chunk =
          in.chunk(
              chunk.dimension() + in.signed(),
              chunk.x() + in.signed(),
              chunk.y() + in.signed(),
              chunk.z() + in.signed());
      log.extend(chunk, in.within(in.unsigned(), 1, size - log.size));
    }
    long revision = firstRevision;
    for (int i = 0; i < size; i++) {
      revision += in.signed();
      if (revision < firstRevision || revision > lastRevision) {
        throw in.damaged("revision " + revision + " is outside its range");
      }
      log.revisions[i] = revision;
    }
    for (int i = 0, cell = 0; i < size; i++) {
      cell = in.within(cell + in.signed(), 0, Cells.COUNT - 1);
      log.runs[i] = (long) cell << 48;
    }
    for (int i = 0; i < size; i++) {
      log.runs[i] |= (long) in.within(in.unsigned(), 1, Cells.COUNT - log.cell(i)) << 32;
    }
    for (int shift = 16; shift >= 0; shift -= 16) {
      for (int i = 0; i < size; i++) {
        log.runs[i] |= (long) in.upTo(Limits.BLOCK_NAMES) << shift;
      }
    }
    log.knowsGround = in.remaining() > 0;
    int withGround = log.knowsGround ? in.upTo(size) : 0;
    for (int i = 0; i < withGround; i++) {
      log.grounds[i] = (char) in.upTo(Limits.BLOCK_NAMES);
    }
    Arrays.fill(log.grounds, withGround, size, (char) 0);
    return log;
  }

  public Segment toSegment(long id, long lastRevision, long firstSaved, long lastSaved) {
    byte[] raw = write(new ByteSink(size * 7 + groups * 5 + 64), Segment.revisionOf(id)).toArray();
    return new Segment(id, lastRevision, firstSaved, lastSaved, size, Compression.pack(raw));
  }

  public static EditLog of(Segment segment) {
    return new EditLog(0).load(segment, new Compression.Unpacker());
  }

  /**
   * Replaces its runs with a segment's. A long scan reuses one log, and so makes little garbage.
   */
  public EditLog load(Segment segment, Compression.Unpacker unpacker) {
    ByteSource in = unpacker.open(segment.data(), segment.describe(Log.EDITS));
    readInto(this, in, segment.firstRevision(), segment.lastRevision());
    in.expectEnd();
    return this;
  }
}
