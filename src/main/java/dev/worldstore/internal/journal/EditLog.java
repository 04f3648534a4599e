package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.codec.ByteSink;
import dev.worldstore.internal.codec.ByteSource;
import dev.worldstore.internal.codec.Compression;
import dev.worldstore.internal.model.Cells;
import dev.worldstore.internal.model.Digests;
import dev.worldstore.internal.model.Limits;
import dev.worldstore.internal.storage.HistoryCell;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Spots;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/**
 * Runs of edits, each with its revision and the block that it replaced. Runs at one position are in
 * order of time; a batch's runs are grouped by chunk, so that a chunk's history lies together.
 *
 * <p>A run is a range of cells, and may span rows. Stored id 0 means "no edit".
 */
public final class EditLog {
  /** The most runs in one segment. */
  public static final int SEGMENT_RUNS = 4096;

  private ChunkPos[] chunks = new ChunkPos[16];
  private long[] revisions = new long[16];
  private long[] runs = new long[16];
  private int size;

  public void add(ChunkPos chunk, long revision, int cell, int length, int oldBlock, int newBlock) {
    add(
        chunk,
        revision,
        (long) cell << 48 | (long) length << 32 | (long) oldBlock << 16 | newBlock);
  }

  /** Adds run {@code i} of another log. */
  public void add(EditLog other, int i) {
    add(other.chunks[i], other.revisions[i], other.runs[i]);
  }

  private void add(ChunkPos chunk, long revision, long run) {
    if (size == runs.length) {
      chunks = Arrays.copyOf(chunks, size * 2);
      revisions = Arrays.copyOf(revisions, size * 2);
      runs = Arrays.copyOf(runs, size * 2);
    }
    chunks[size] = chunk;
    revisions[size] = revision;
    runs[size++] = run;
  }

  public void clear() {
    size = 0;
  }

  public int size() {
    return size;
  }

  public ChunkPos chunk(int i) {
    return chunks[i];
  }

  public long revision(int i) {
    return revisions[i];
  }

  public int cell(int i) {
    return (int) (runs[i] >>> 48);
  }

  public int length(int i) {
    return (char) (runs[i] >>> 32);
  }

  public int oldBlock(int i) {
    return (char) (runs[i] >>> 16);
  }

  public int newBlock(int i) {
    return (char) runs[i];
  }

  /** Returns what run {@code i} added to the content hash. */
  public long hashChange(int i, IntToLongFunction nameHash) {
    return Digests.editFactor(chunks[i])
        * Digests.cells(cell(i), length(i))
        * (nameHash.applyAsLong(newBlock(i)) - nameHash.applyAsLong(oldBlock(i)));
  }

  /** Returns the history index's entries for these runs. */
  public Map<HistoryCell, Long> cells() {
    Map<HistoryCell, Long> masks = new LinkedHashMap<>();
    for (int i = 0; i < size; i++) {
      if (i == 0 || !chunks[i].equals(chunks[i - 1])) {
        masks.merge(HistoryCell.of(chunks[i]), HistoryCell.bit(chunks[i]), (a, b) -> a | b);
      }
    }
    return masks;
  }

  /** Returns where in each cell of the history index these runs lie. */
  public Map<HistoryCell, Spots> spots() {
    Map<HistoryCell, Spots> cells = new HashMap<>();
    Spots spots = null;
    for (int i = 0; i < size; i++) {
      if (spots == null || !chunks[i].equals(chunks[i - 1])) {
        spots = cells.computeIfAbsent(HistoryCell.of(chunks[i]), cell -> new Spots());
      }
      spots.add(chunks[i], cell(i), length(i));
    }
    return cells;
  }

  /** Writes the runs a column at a time, which is what makes them compress. */
  public ByteSink write(ByteSink out, long firstRevision) {
    out.unsigned(size);
    ChunkPos last = ChunkPos.of(0, 0, 0);
    for (int start = 0, end = 1; start < size; end++) {
      if (end == size || !chunks[end].equals(chunks[start])) {
        ChunkPos chunk = chunks[start];
        out.signed((long) chunk.dimension() - last.dimension()).signed((long) chunk.x() - last.x());
        out.signed((long) chunk.y() - last.y())
            .signed((long) chunk.z() - last.z())
            .unsigned(end - start);
        last = chunk;
        start = end;
      }
    }
    for (int i = 0; i < size; i++) {
      out.signed(revisions[i] - (i == 0 ? firstRevision : revisions[i - 1]));
    }
    for (int i = 0; i < size; i++) {
      out.signed(cell(i) - (i == 0 ? 0L : cell(i - 1)));
    }
    for (int i = 0; i < size; i++) {
      out.unsigned(length(i));
    }
    for (int i = 0; i < size; i++) {
      out.unsigned(oldBlock(i));
    }
    for (int i = 0; i < size; i++) {
      out.unsigned(newBlock(i));
    }
    return out;
  }

  /** Reads at most {@link #SEGMENT_RUNS} runs, whose revisions must lie in the range given. */
  public static EditLog read(ByteSource in, long firstRevision, long lastRevision) {
    EditLog log = new EditLog();
    int size = in.upTo(SEGMENT_RUNS);
    ChunkPos chunk = ChunkPos.of(0, 0, 0);
    while (log.size < size) {
      chunk =
          in.chunk(
              chunk.dimension() + in.signed(),
              chunk.x() + in.signed(),
              chunk.y() + in.signed(),
              chunk.z() + in.signed());
      for (int left = in.within(in.unsigned(), 1, size - log.size); left > 0; left--) {
        log.add(chunk, 0, 0);
      }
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
    return log;
  }

  public Segment toSegment(long id, long lastRevision, long firstSaved, long lastSaved) {
    byte[] raw = write(new ByteSink(size * 10 + 16), Segment.revisionOf(id)).toArray();
    return new Segment(id, lastRevision, firstSaved, lastSaved, size, Compression.pack(raw));
  }

  public static EditLog of(Segment segment) {
    String what = segment.describe(Log.EDITS);
    ByteSource in = new ByteSource(Compression.unpack(segment.data(), what), what);
    EditLog log = read(in, segment.firstRevision(), segment.lastRevision());
    in.expectEnd();
    return log;
  }
}
