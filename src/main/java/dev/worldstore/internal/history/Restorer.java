package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.ReadSet;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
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

  private final RollbackServices world;
  private final RollbackRequest request;
  private final RollbackResult result;

  Restorer(RollbackServices world, RollbackRequest request, RollbackResult result) {
    this.world = world;
    this.request = request;
    this.result = result;
  }

  /** Restores a part, in halves if its attached records do not fit in memory together. */
  void restore(List<Targets.InChunk> part) {
    if (!withPlan(part, this::commitBlocks)) {
      restore(part.subList(0, part.size() / 2));
      restore(part.subList(part.size() / 2, part.size()));
    }
  }

  /**
   * Plans a part and commits it, with its writes noted throughout. Returns false if it is too
   * large.
   */
  private boolean withPlan(List<Targets.InChunk> part, BiPredicate<UndoPlan, ReadSet> commit) {
    ReadSet noted = new ReadSet();
    try {
      part.forEach(target -> world.watches().noteWrites(noted, target.chunk));
      UndoPlan plan = planIfItFits(part);
      return plan != null && commit.test(plan, noted);
    } finally {
      world.watches().release(noted);
    }
  }

  private boolean commitBlocks(UndoPlan plan, ReadSet noted) {
    LeavingChests chests;
    try (StorageReader db = world.reader().begin()) {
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
  }

  private @Nullable UndoPlan planIfItFits(List<Targets.InChunk> part) {
    try {
      return UndoPlan.of(world.reader(), part, request);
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
    try (StorageReader db = world.reader().begin()) {
      return Stream.concat(plan.returning.keySet().stream(), plan.leaving.keySet().stream())
          .filter(key -> db.tracking(key.type()).stacks() != null)
          .map(key -> LeavingChests.blockOf(key).chunk())
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  /** Restores blocks and items in one change, or returns false if they do not fit one. */
  boolean restoreAtOnce(List<Targets.InChunk> part) {
    return withPlan(part, this::commitWithItems);
  }

  /** A chest stays, like a later edit, if taking it away would destroy the items of others. */
  private boolean commitWithItems(UndoPlan plan, ReadSet noted) {
    ItemPlan items;
    try (StorageReader db = world.reader().beginFlushed()) {
      items = ItemPlan.of(db, request.selection(), plan);
    }
    Map<BlockPos, Optional<String>> spared = new HashMap<>();
    for (int conflicts = 1; ; ) {
      RollbackChange attempt = start(plan, noted, 0, spared.keySet());
      ReadSet reads = attempt.draft.reads();
      try {
        ItemUndo undo = attempt.buildWith(items);
        if (undo == null) {
          return false;
        }
        if (undo.robbed.isEmpty() || request.has(History.RollbackOption.FORCE)) {
          finish(attempt);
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
        world.watches().release(reads);
      }
    }
  }

  /** Commits one change, and returns the first position that it did not get to. */
  private int commitFrom(UndoPlan plan, int start, ReadSet noted, LeavingChests chests) {
    int span = plan.size() - start;
    for (int conflicts = 1; ; conflicts++) {
      RollbackChange attempt = start(plan, noted, start, chests.depositors.keySet());
      ReadSet reads = attempt.draft.reads();
      try {
        attempt.build(start + span);
        finish(attempt);
        chests.contents.forEach(
            (block, items) -> {
              if (attempt.wrote(block)) {
                result.shortfalls.addAll(items);
              }
            });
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
        world.watches().release(reads);
      }
    }
  }

  private RollbackChange start(UndoPlan plan, ReadSet noted, int start, Set<BlockPos> spared) {
    return new RollbackChange(
        world.changes().start(request.actor()),
        world.types(),
        world.watches(),
        plan,
        noted,
        start,
        spared);
  }

  private void finish(RollbackChange change) {
    change.finish(request.preview(), result, world.blocks(), world.notifier());
  }
}
