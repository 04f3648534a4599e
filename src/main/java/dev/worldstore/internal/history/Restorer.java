package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.RecordChanges;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.BlockWrites;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.ReadSet;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns plans into changes. A preview builds the same changes, and commits none.
 *
 * <p>Writes to a plan's chunks are noted from before it reads the journal, so an edit is either in
 * the plan or noted. Each attempt leaves the noted positions alone and makes the rest its
 * preconditions, so an edit that comes later still is a conflict, and the next attempt leaves it.
 */
final class Restorer {
  private static final int CONFLICTS_BEFORE_HALVING = 8;
  private static final int EMPTY_NOTE_BYTES =
      Mutation.weight(new Effect.Undo(ChunkPos.of(0, 0, 0), new long[0]));

  private record PlannedStep(
      BlockPos position, @Nullable String oldBlock, @Nullable String newBlock)
      implements History.Step {}

  private final WorldReader reader;
  private final Changes changes;
  private final RecordTypes types;
  private final Watches watches;
  private final BlockTable blocks;
  private final Notifier notifier;
  private final RollbackRequest request;
  private final RollbackResult result;

  Restorer(
      WorldReader reader,
      Changes changes,
      RecordTypes types,
      Watches watches,
      BlockTable blocks,
      Notifier notifier,
      RollbackRequest request,
      RollbackResult result) {
    this.reader = reader;
    this.changes = changes;
    this.types = types;
    this.watches = watches;
    this.blocks = blocks;
    this.notifier = notifier;
    this.request = request;
    this.result = result;
  }

  /** Restores a part, in halves if its attached records do not fit in memory together. */
  void restore(List<Targets.InChunk> part) {
    if (!restoreIfItFits(part)) {
      restore(part.subList(0, part.size() / 2));
      restore(part.subList(part.size() / 2, part.size()));
    }
  }

  private boolean restoreIfItFits(List<Targets.InChunk> part) {
    ReadSet noted = new ReadSet();
    try {
      part.forEach(target -> watches.noteWrites(noted, target.chunk));
      UndoPlan plan = planIfItFits(part);
      if (plan == null) {
        return false;
      }
      LeavingChests chests;
      try (StorageReader db = reader.begin()) {
        chests = new LeavingChests(db, request.selection(), plan);
      }
      if (request.has(History.RollbackOption.FORCE)) {
        chests.depositors.clear();
      }
      for (int next = 0; next < plan.size(); ) {
        next = commitFrom(plan, next, noted, chests);
      }
      chests.depositors.values().forEach(actor -> result.keptBy.merge(actor, 1L, Long::sum));
      return true;
    } finally {
      watches.release(noted);
    }
  }

  private @Nullable UndoPlan planIfItFits(List<Targets.InChunk> part) {
    try {
      return UndoPlan.of(reader, part, request);
    } catch (WorldStoreException.LimitExceeded e) {
      if (part.size() == 1) {
        throw e;
      }
      return null;
    }
  }

  /** Returns the chunks of a part in which records with stacks come or go. */
  Set<ChunkPos> chunksWithChests(List<Targets.InChunk> part) {
    UndoPlan plan = planIfItFits(part);
    if (plan == null) {
      Set<ChunkPos> chunks = chunksWithChests(part.subList(0, part.size() / 2));
      chunks.addAll(chunksWithChests(part.subList(part.size() / 2, part.size())));
      return chunks;
    }
    try (StorageReader db = reader.begin()) {
      return Stream.concat(plan.returning.keySet().stream(), plan.leaving.keySet().stream())
          .filter(key -> db.tracking(key.type()).stacks() != null)
          .map(key -> LeavingChests.blockOf(key).chunk())
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  /** Restores blocks and items in one change, or returns false if they do not fit one. */
  boolean restoreAtOnce(List<Targets.InChunk> part) {
    ReadSet noted = new ReadSet();
    try {
      part.forEach(target -> watches.noteWrites(noted, target.chunk));
      UndoPlan plan = planIfItFits(part);
      if (plan == null) {
        return false;
      }
      ItemPlan items;
      try (StorageReader db = reader.beginFlushed()) {
        items = ItemPlan.of(db, request.selection(), plan);
      }
      return commitWith(plan, items, noted);
    } finally {
      watches.release(noted);
    }
  }

  /** A chest stays, like a later edit, if taking it away would destroy the items of others. */
  private boolean commitWith(UndoPlan plan, ItemPlan items, ReadSet noted) {
    Map<BlockPos, Optional<String>> spared = new HashMap<>();
    for (int conflicts = 1; ; ) {
      Attempt attempt = new Attempt(plan, noted, 0, spared.keySet());
      ReadSet reads = attempt.draft.reads();
      try {
        ItemUndo undo = attempt.buildWith(items);
        if (undo == null) {
          return false;
        }
        if (undo.robbed.isEmpty() || request.has(History.RollbackOption.FORCE)) {
          attempt.finish();
          spared.values().stream()
              .flatMap(Optional::stream)
              .forEach(actor -> result.keptBy.merge(actor, 1L, Long::sum));
          return true;
        }
        undo.robbed.forEach(
            key ->
                spared.put(
                    LeavingChests.blockOf(key),
                    Optional.ofNullable(items.lastDepositors.get(key))));
      } catch (WorldStoreException.Conflict e) {
        if (conflicts++ > 64 * CONFLICTS_BEFORE_HALVING) {
          throw e;
        }
      } finally {
        watches.release(reads);
      }
    }
  }

  /** Commits one change, and returns the first position that it did not get to. */
  private int commitFrom(UndoPlan plan, int start, ReadSet noted, LeavingChests chests) {
    int span = plan.size() - start;
    for (int conflicts = 1; ; conflicts++) {
      Attempt attempt = new Attempt(plan, noted, start, chests.depositors.keySet());
      ReadSet reads = attempt.draft.reads();
      try {
        attempt.build(start + span);
        attempt.finish();
        if (!chests.contents.isEmpty()) {
          attempt.written.stream()
              .mapToObj(
                  offset -> chests.contents.getOrDefault(plan.position(start + offset), List.of()))
              .forEach(result.shortfalls::addAll);
        }
        return attempt.end;
      } catch (WorldStoreException.Conflict e) {
        if (conflicts > 64 * CONFLICTS_BEFORE_HALVING) {
          throw e;
        }
        // One atomic change is worth a few retries. After that, or once the rollback is several
        // changes anyway, a smaller change is less likely to conflict.
        boolean retryWhole = result.revisions.isEmpty() && conflicts < CONFLICTS_BEFORE_HALVING;
        span = retryWhole ? span : (attempt.end - start + 1) / 2;
      } finally {
        watches.release(reads);
      }
    }
  }

  private final class Attempt {
    private final UndoPlan plan;
    private final UndoWalk walk;
    private final ReadSet noted;
    private final int start;
    private final Set<BlockPos> spared;
    private final ChangeBuilder change = changes.start(request.actor());
    private final Draft draft = change.draft();
    private final RecordChanges records = change.records();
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
    private int end;

    Attempt(UndoPlan plan, ReadSet noted, int start, Set<BlockPos> spared) {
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

    void finish() {
      Consumer<? super History.Step> preview = request.preview();
      if (preview == null && !(written.isEmpty() && changedRecords.isEmpty())) {
        result.revisions.add(draft.commit(true));
      }

      Set<ChunkPos> changed = new HashSet<>();
      for (int at = start; at < end; at++) {
        boolean wrote = written.get(at - start);
        countLaterEdit(at, wrote);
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

    private void countLaterEdit(int at, boolean wrote) {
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
}
