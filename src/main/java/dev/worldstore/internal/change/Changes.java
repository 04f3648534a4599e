package dev.worldstore.internal.change;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Starts changes, the game's and the store's own. */
public final class Changes {
  private final Drafts drafts;
  private final BlockChanges blocks;
  private final RecordTypes types;
  private final OperationLog operations;

  public Changes(Drafts drafts, BlockChanges blocks, RecordTypes types, OperationLog operations) {
    this.drafts = drafts;
    this.blocks = blocks;
    this.types = types;
    this.operations = operations;
  }

  /** Starts a change that is timed when it is committed. */
  public ChangeBuilder start(String actor) {
    return start(actor, null);
  }

  public ChangeBuilder start(String actor, @Nullable Instant time) {
    return new ChangeBuilder(drafts.start(actor, time), blocks, types, operations);
  }
}
