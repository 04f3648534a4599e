package dev.worldstore.internal.history;

import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Watches;

/** The parts of an open world that a rollback works with. */
public record RollbackServices(
    WorldReader reader,
    Changes changes,
    RecordTypes types,
    Watches watches,
    BlockTable blocks,
    Notifier notifier) {}
