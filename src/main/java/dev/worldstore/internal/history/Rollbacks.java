package dev.worldstore.internal.history;

import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Watches;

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
    Targets.find(reader, request.selection()).forEachPart(restorer::restore);
    return result;
  }
}
