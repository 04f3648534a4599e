package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Watches;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
  History.Rollback run(
      Selection selection,
      String actor,
      @Nullable Consumer<? super History.Step> preview,
      BooleanSupplier isComplete) {
    Restorer restorer =
        new Restorer(reader, () -> changes.start(actor), types, watches, blocks, notifier, preview);
    Targets.find(reader, selection).forEachPart(part -> restorer.restore(part, selection));
    return restorer.result(isComplete.getAsBoolean());
  }
}
