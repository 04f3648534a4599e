package dev.worldstore.internal.storage;

/** The tables that hold ranges of revisions as compressed {@link Segment}s. */
public enum Log {
  /** Each change's time and actor, and the chain hash. */
  CHANGES("journal_changes"),
  /** Each edit with the block that it replaced: both history and redo. */
  EDITS("journal_edits"),
  /** Attached records as they were before they went, and what rollbacks undid: history only. */
  DISPLACED("journal_displaced"),
  /** Each item whose count a change altered in a record: history only. */
  ITEMS("journal_items"),
  /** Records as they were before and after a change: history only. */
  VERSIONS("journal_versions"),
  /** Every effect but edits: redo only. */
  REDO("journal_redo"),
  /** The game's operations. These are state, and are never trimmed. */
  OPERATIONS("operation_log");

  private final String table;

  Log(String table) {
    this.table = table;
  }

  public String table() {
    return table;
  }
}
