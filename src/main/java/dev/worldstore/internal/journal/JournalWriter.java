package dev.worldstore.internal.journal;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.ActorSpan;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what one batch does, and writes it to the journal in the batch's transaction. */
public final class JournalWriter {
  private static final int MERGE_BELOW_CHANGES = 512;
  private static final int BULK_EFFECTS = 256;
  private static final int MERGE_BELOW_REDO_BYTES = 1 << 20;

  /** How much of the journal is written. */
  public enum Mode {
    /** History and redo. */
    FULL,
    /** Only what recovery and replicas need. */
    REDO_ONLY,
    /** Nothing: the changes are a base, such as an import. */
    NONE
  }

  private final StorageWriter db;
  private final Mode mode;
  private final Mark before;
  private final long historyFloor;
  private final long redoFloor;
  private final Stamps stamps;
  private final long[] effectHashChanges;
  private final long[] metaDigests;
  private final Packer packer;
  private final EditJournal edits;
  private final EffectLog.Appender redo;
  private final EffectLog.Appender displaced;
  private final List<EffectLog.Item> operations = new ArrayList<>();
  private final RewrittenCells rewritten = new RewrittenCells();
  private long effects;

  /**
   * Starts on the changes that follow {@code before}; they are numbered from 0. {@code encoder} may
   * compress the segments of a large batch; the writer does whatever it has not done in time.
   */
  public JournalWriter(
      StorageWriter db, Mode mode, Head before, Stamps stamps, long savedAt, Executor encoder) {
    this.db = db;
    packer = new Packer(db, encoder);
    this.mode = mode;
    this.before = before.mark();
    this.historyFloor = before.historyFloor();
    this.redoFloor = before.redoFloor();
    this.stamps = stamps;
    edits = new EditJournal(db, packer, mode, before, stamps.size(), savedAt);
    effectHashChanges = new long[stamps.size()];
    metaDigests = new long[stamps.size()];
    redo = new EffectLog.Appender(db, packer, Log.REDO, revision(0), revision(stamps.size() - 1));
    displaced =
        new EffectLog.Appender(db, packer, Log.DISPLACED, revision(0), revision(stamps.size() - 1));
  }

  /** Returns the part that takes the edits. */
  public EditJournal edits() {
    return edits;
  }

  public void effect(int change, Effect effect, long hashChange) {
    effectHashChanges[change] += hashChange;
    effects++;
    if (mode != Mode.NONE) {
      redo.add(revision(change), effect);
    }
    if (effect instanceof Effect.Meta meta) {
      metaDigests[change] += Digests.meta(meta);
    } else if (effect instanceof Effect.OnPoint write) {
      metaDigests[change] += Digests.point(write);
    } else if (effect instanceof Effect.Operation) {
      operations.add(new EffectLog.Item(revision(change), effect));
    } else if (effect instanceof Effect.Undo undo && mode == Mode.FULL) {
      displaced.add(revision(change), undo);
      for (int i = 0; i < undo.cells().length; i++) {
        rewritten.add(undo.chunk(), change, undo.cell(i));
      }
    }
  }

  /** Keeps an attached record as it was before a change took it away. */
  public void displaced(int change, StoredRecord record) {
    if (mode == Mode.FULL) {
      displaced.add(revision(change), new Effect.PutRecord(record));
      recordChanged(change, record.attachedTo());
    }
  }

  /** Notes that a change attached a record where there was none, so that a rollback removes it. */
  public void attached(int change, RecordKey key) {
    if (mode == Mode.FULL) {
      displaced.add(revision(change), new Effect.DeleteRecord(key));
      recordChanged(change, StoredRecord.attachedBlock(key.id()));
    }
  }

  private void recordChanged(int change, @Nullable BlockPos block) {
    if (block != null) {
      rewritten.add(block.chunk(), change, Cells.of(block));
    }
  }

  /**
   * Returns, by change, the cells of a chunk where a write belongs in history even if the block
   * stays the same: an attached record came or went there, or a rollback undid edits. Effects on
   * stored chunks add none, so another thread may ask while the writer journals those.
   */
  public Map<Integer, BitSet> rewritten(ChunkPos chunk) {
    return rewritten.in(chunk);
  }

  /** Writes what is left, and returns the mark after the last change. */
  public Mark finish() {
    EffectLog.append(db, Log.OPERATIONS, operations);
    if (mode != Mode.NONE) {
      edits.finish();
      for (int change = 0; change < stamps.size(); change++) {
        if (effectHashChanges[change] != 0) {
          redo.add(revision(change), new Effect.HashChange(effectHashChanges[change]));
        }
      }
      redo.finish();
      displaced.finish();
    }
    return finishChanges();
  }

  private Mark finishChanges() {
    ChangeLog tail = tailToExtend();
    Set<ActorSpan> actors = new HashSet<>();
    Mark mark = before;
    for (int start = 0, end; start < stamps.size(); start = end) {
      int earlier = start == 0 && tail != null ? tail.stamps().size() : 0;
      end = Math.min(stamps.size(), start + ChangeLog.SEGMENT_CHANGES - earlier);
      Stamps range = stamps.range(start, end);
      Mark after = link(mark, start, range);
      ChangeLog row = new ChangeLog(mark, after.chainHash(), range);
      if (mode != Mode.NONE) {
        writeChanges(start == 0 && tail != null ? tail.followedBy(row) : row, end == stamps.size());
      }
      if (mode == Mode.FULL) {
        actors.addAll(row.actorSpans());
      }
      mark = after;
    }
    // The tail's actors are indexed already, unless it was saved without history.
    if (tail != null && tail.before().revision() >= historyFloor) {
      actors.removeAll(tail.actorSpans());
    }
    if (!actors.isEmpty()) {
      db.indexActors(List.copyOf(actors));
    }
    return mark;
  }

  private void writeChanges(ChangeLog row, boolean last) {
    Supplier<Packer.Packed> packing =
        () -> new Packer.Packed(Log.CHANGES, row.toSegment(), List.of());
    if (last) {
      packer.finish();
      packing.get().write(db);
    } else {
      packer.add(packing, () -> {});
    }
  }

  /**
   * Returns the last row of changes if this batch should be merged into it. The journal can be
   * trimmed only where a row ends, so a row that ends at the floor stays as it is, and a large
   * batch starts a new row.
   */
  private @Nullable ChangeLog tailToExtend() {
    if (edits.parts() > 1 || effects > BULK_EFFECTS) {
      return null;
    }
    Segment tail = db.segmentAtOrBefore(Log.CHANGES, Long.MAX_VALUE);
    return tail != null
            && tail.lastRevision() == before.revision()
            && tail.lastRevision() > redoFloor
            && tail.items() < MERGE_BELOW_CHANGES
            && tail.items() * redo.bytes() < MERGE_BELOW_REDO_BYTES
        ? ChangeLog.of(tail)
        : null;
  }

  /** Returns the mark after a range of the changes, which begins with change {@code start}. */
  private Mark link(Mark from, int start, Stamps range) {
    long[] actorHashes = range.actors().stream().mapToLong(Digests::text).toArray();
    long chain = from.chainHash();
    long content = from.contentHash();
    for (int i = 0, change = start; i < range.size(); i++, change++) {
      long added = edits.hashChange(change) + effectHashChanges[change];
      long actorHash = actorHashes[range.actorNumber(i)];
      chain = Digests.chain(chain, range.time(i), actorHash, added + metaDigests[change]);
      content += added;
    }
    return new Mark(from.revision() + range.size(), chain, content);
  }

  private long revision(int change) {
    return before.revision() + 1 + change;
  }
}
