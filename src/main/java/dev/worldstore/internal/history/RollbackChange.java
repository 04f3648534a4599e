package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.RecordChanges;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.queue.BlockWrites;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.ReadSet;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One attempt at one change of a rollback: a run of a plan's positions, and perhaps its items. */
final class RollbackChange {
  private static final int EMPTY_NOTE_BYTES =
      Mutation.weight(new Effect.Undo(ChunkPos.of(0, 0, 0), new long[0]));

  private record PlannedStep(
      BlockPos position, @Nullable String oldBlock, @Nullable String newBlock)
      implements History.Step {}

  private final RecordTypes types;
  private final Watches watches;
  private final UndoPlan plan;
  private final UndoWalk walk;
  private final ReadSet noted;
  private final int start;
  private final Set<BlockPos> spared;
  final Draft draft;
  private final RecordChanges records;
  private final Set<ChunkPos> watched = new HashSet<>();
  private final BitSet written = new BitSet();
  private final List<StoredRecord> staying = new ArrayList<>();
  private final List<StoredRecord> returning = new ArrayList<>();
  private final Map<ChunkPos, LongStream.Builder> undone = new LinkedHashMap<>();
  private long undoneBytes;
  private long recordBytes;
  private final Set<RecordKey> changedRecords = new HashSet<>();
  private @Nullable ItemUndo items;
  private final Set<RecordKey> restored = new HashSet<>();

  /** The first position that it did not get to. */
  int end;

  /**
   * It leaves alone the positions that are {@code spared}, or have been written since {@code
   * noted}.
   */
  RollbackChange(
      ChangeBuilder change,
      RecordTypes types,
      Watches watches,
      UndoPlan plan,
      ReadSet noted,
      int start,
      Set<BlockPos> spared) {
    draft = change.draft();
    records = change.records();
    this.types = types;
    this.watches = watches;
    this.spared = spared;
    this.plan = plan;
    walk = plan.walk();
    this.noted = noted;
    this.start = start;
    end = start;
  }

  /** Records go in last, when the blocks have freed the unique keys that they are to free. */
  void build(int limit) {
    while (end < limit && (!walk.undoes(end) || add(end))) {
      end++;
    }
    undone.forEach(
        (chunk, cells) -> draft.mutation().add(new Effect.Undo(chunk, cells.build().toArray())));
    staying.forEach(record -> draft.mutation().write(record.key(), record));
    for (StoredRecord record : returning) {
      if (records.restore(record, types.registered(record.key().type()))) {
        restored.add(record.key());
      }
    }
  }

  /** Builds the whole plan and the items; returns null if the change has no room for that. */
  @Nullable ItemUndo buildWith(ItemPlan moves) {
    ItemUndo undo = new ItemUndo(moves, records, types);
    try {
      build(plan.size());
      if (end < plan.size()) {
        return null;
      }
      undo.apply(draft, restored);
    } catch (WorldStoreException.LimitExceeded tooLarge) {
      return null;
    }
    items = undo;
    changedRecords.addAll(undo.changed);
    return undo;
  }

  /** Returns false if the change has no room for the position. */
  private boolean add(int at) {
    BlockPos block = plan.position(at);
    if (watched.add(block.chunk())) {
      watches.noteWrites(draft.reads(), block.chunk());
    }
    if (spared.contains(block)
        || !watches.requireUnwritten(noted, block)
        || !watches.requireUnwritten(draft.reads(), block)) {
      return true;
    }
    UndoPlan.Records planned = plan.records(at);
    List<StoredRecord> present = new ArrayList<>(0);
    long bytes = 0;
    for (RecordKey key : planned.staying()) {
      StoredRecord record = records.get(key);
      if (record != null) {
        present.add(record);
        bytes += record.weight();
      }
    }
    for (StoredRecord record : planned.returning()) {
      bytes += record.weight();
    }
    // Index keys are made afresh, so a returning record may grow.
    long room = (long) (draft.capBytes() * (0.9 - draft.fullness())) - undoneBytes;
    if (recordBytes + bytes > 0 && recordBytes + bytes > room && !written.isEmpty()) {
      return false;
    }
    long noteBytes =
        undoneBytes + Long.BYTES + (undone.containsKey(block.chunk()) ? 0 : EMPTY_NOTE_BYTES);
    try {
      draft.reserve(BlockWrites.weight(1, 1) + noteBytes + recordBytes + bytes, 1);
    } catch (WorldStoreException.LimitExceeded e) {
      if (written.isEmpty()) {
        throw e;
      }
      return false;
    }
    draft
        .mutation()
        .blocks()
        .set(block.dimension(), block.x(), block.y(), block.z(), walk.restoredBlock(at));
    undone
        .computeIfAbsent(block.chunk(), chunk -> LongStream.builder())
        .add(Effect.Undo.entry(Cells.of(block), walk.wholeFrom(at)));
    undoneBytes = noteBytes;
    written.set(at - start);
    recordBytes += bytes;
    staying.addAll(present);
    returning.addAll(planned.returning());
    planned.returning().forEach(record -> changedRecords.add(record.key()));
    return true;
  }

  boolean wrote(BlockPos block) {
    int at = plan.numberOf(block) - start;
    return at >= 0 && written.get(at);
  }

  /** Commits, or shows its steps to a preview, and adds its counts to the result. */
  void finish(
      @Nullable Consumer<? super History.Step> preview,
      RollbackResult result,
      BlockTable blocks,
      Notifier notifier) {
    if (preview == null && !(written.isEmpty() && changedRecords.isEmpty())) {
      result.revisions.add(draft.commit(true));
    }

    Set<ChunkPos> changed = new HashSet<>();
    for (int at = start; at < end; at++) {
      boolean wrote = written.get(at - start);
      countLaterEdit(at, wrote, result);
      if (wrote && plan.restores(at)) {
        BlockPos block = plan.position(at);
        changed.add(block.chunk());
        result.restored++;
        result.restoredToEarlierEdit += walk.restoredBlock(at) == 0 ? 0 : 1;
        if (preview != null) {
          preview.accept(
              new PlannedStep(
                  block,
                  EditCursor.name(blocks, walk.shownNow(at)),
                  EditCursor.name(blocks, walk.shownRestored(at))));
        }
      }
    }
    result.chunks.addAll(changed);
    result.records.addAll(changedRecords);
    result.recordsRestored += restored.size();
    result.recordsLeftOut += returning.size() - restored.size();
    if (items != null) {
      result.itemsReturned = items.returned;
      result.shortfalls.addAll(items.shortfalls.toList());
    }
    if (preview == null) {
      notifier.chunksChanged(changed);
      notifier.recordsChanged(changedRecords);
    }
  }

  private void countLaterEdit(int at, boolean wrote, RollbackResult result) {
    String actor = walk.laterActor(at);
    if (walk.isKept(at) || (plan.restores(at) && !wrote)) {
      result.kept++;
    }
    if (actor != null && walk.isKept(at)) {
      result.keptBy.merge(actor, 1L, Long::sum);
    } else if (actor != null && wrote) {
      result.overwrittenBy.merge(actor, 1L, Long::sum);
    }
  }
}
