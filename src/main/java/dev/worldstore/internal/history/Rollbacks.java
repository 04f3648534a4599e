package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs rollbacks, and their previews. */
public final class Rollbacks {
  private final WorldReader reader;
  private final Changes changes;
  private final RecordTypes types;
  private final Watches watches;
  private final BlockTable blocks;
  private final Notifier notifier;

  public Rollbacks(
      WorldReader reader,
      Changes changes,
      RecordTypes types,
      Watches watches,
      BlockTable blocks,
      Notifier notifier) {
    this.reader = reader;
    this.changes = changes;
    this.types = types;
    this.watches = watches;
    this.blocks = blocks;
    this.notifier = notifier;
  }

  /** Undoes the selected edits. With a preview, it only lists the steps and commits nothing. */
  RollbackResult run(RollbackRequest request) {
    RollbackResult result = new RollbackResult();
    Restorer restorer =
        new Restorer(reader, changes, types, watches, blocks, notifier, request, result);
    List<List<Targets.InChunk>> parts = new ArrayList<>();
    Targets.find(reader, request.selection()).forEachPart(parts::add);
    if (!request.has(History.RollbackOption.ITEMS)) {
      result.leftItemMoves = ItemPlan.hasMoves(reader, request.selection());
      parts.forEach(restorer::restore);
      return result;
    }
    ItemPlan items;
    try (StorageReader db = reader.begin()) {
      items = ItemPlan.of(db, request.selection());
    }
    if (items.changes.isEmpty()) {
      parts.forEach(restorer::restore);
    } else if (parts.size() > 1
        || !restorer.restoreAtOnce(parts.isEmpty() ? List.of() : parts.get(0), items)) {
      restoreItemsFirst(restorer, parts, items);
    }
    return result;
  }

  /** The items go in one change with the chunks of their chests, and all other blocks follow. */
  private static void restoreItemsFirst(
      Restorer restorer, List<List<Targets.InChunk>> parts, ItemPlan items) {
    Set<ChunkPos> chests =
        items.rooms.keySet().stream()
            .map(key -> StoredRecord.attachedBlock(key.id()))
            .filter(Objects::nonNull)
            .map(BlockPos::chunk)
            .collect(Collectors.toSet());
    if (!restorer.restoreAtOnce(
        parts.stream()
            .flatMap(List::stream)
            .filter(target -> chests.contains(target.chunk))
            .toList(),
        items)) {
      throw new WorldStoreException.LimitExceeded(
          "The items to roll back, with the chunks of their chests, do not fit one change; roll back one period after another, the newest first");
    }
    parts.forEach(
        part ->
            restorer.restore(
                part.stream().filter(target -> !chests.contains(target.chunk)).toList()));
  }
}
