package dev.worldstore.internal.history;

import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs rollbacks, and their previews. */
public final class Rollbacks {
  private final RollbackServices world;
  private final Object itemsLock = new Object();

  public Rollbacks(RollbackServices world) {
    this.world = world;
  }

  /** Undoes the selected edits. With a preview, it only lists the steps and commits nothing. */
  RollbackResult run(RollbackRequest request) {
    RollbackResult result = new RollbackResult();
    Restorer restorer = new Restorer(world, request, result);
    List<List<Targets.InChunk>> parts = new ArrayList<>();
    Targets.find(world.reader(), request.selection()).forEachPart(parts::add);
    if (!request.has(History.RollbackOption.ITEMS)) {
      try (StorageReader db = world.reader().begin()) {
        result.leftItemMoves = ItemPlan.hasMoves(db, request.selection());
      }
      parts.forEach(restorer::restore);
      return result;
    }
    // Two at once would each find the same moves not yet undone.
    synchronized (request.preview() == null ? itemsLock : request) {
      if (parts.size() > 1 || !restorer.restoreAtOnce(parts.isEmpty() ? List.of() : parts.get(0))) {
        restoreItemsFirst(restorer, parts);
      }
    }
    return result;
  }

  /** The items go in one change with the chunks of their chests, and all other blocks follow. */
  private static void restoreItemsFirst(Restorer restorer, List<List<Targets.InChunk>> parts) {
    Set<ChunkPos> chests = new HashSet<>();
    parts.forEach(part -> chests.addAll(restorer.chunksWithChests(part)));
    if (!restorer.restoreAtOnce(
        parts.stream()
            .flatMap(List::stream)
            .filter(target -> chests.contains(target.chunk))
            .toList())) {
      throw new WorldStoreException.LimitExceeded(
          "The items to roll back, with the chunks of their chests, do not fit one change; roll back one period after another, the newest first");
    }
    parts.forEach(
        part ->
            restorer.restore(
                part.stream().filter(target -> !chests.contains(target.chunk)).toList()));
  }
}
