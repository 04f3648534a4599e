package dev.worldstore.internal.history;

import dev.worldstore.History;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one rollback is asked to do.
 *
 * @param begunAt the revision when it was asked for; later edits are never overwritten
 * @param preview hears the steps of a rollback that is to commit nothing; null for a real one
 */
record RollbackRequest(
    Selection selection,
    long begunAt,
    String actor,
    Set<History.RollbackOption> options,
    @Nullable Consumer<? super History.Step> preview) {

  boolean has(History.RollbackOption option) {
    return options.contains(option);
  }
}
