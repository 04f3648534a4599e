package dev.worldstore.internal.history;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import java.time.Instant;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes runs apart into single edits. */
final class EditCursor extends Spliterators.AbstractSpliterator<History.Edit> {
  private record PastEdit(
      long revision,
      Instant time,
      String actor,
      BlockPos position,
      @Nullable String oldBlock,
      @Nullable String newBlock)
      implements History.Edit {}

  private final OrderedRuns source;
  private final BlockTable blocks;
  private final boolean newestFirst;
  private Runs runs = new Runs();
  private int runsDone;
  private int cellsDone;

  EditCursor(OrderedRuns source, BlockTable blocks, boolean newestFirst) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.source = source;
    this.blocks = blocks;
    this.newestFirst = newestFirst;
  }

  /** Returns the name that a stored id shows as; null for 0. */
  static @Nullable String name(BlockTable blocks, int storedId) {
    return storedId == 0 ? null : blocks.gameName(blocks.toGame(storedId));
  }

  @Override
  public boolean tryAdvance(Consumer<? super History.Edit> action) {
    if (runsDone == runs.size()) {
      Runs more = source.next();
      if (more == null) {
        return false;
      }
      runs = more;
      runsDone = 0;
    }
    EditLog log = runs.log();
    int run = newestFirst ? runs.size() - 1 - runsDone : runsDone;
    int cell = log.cell(run) + (newestFirst ? log.length(run) - 1 - cellsDone : cellsDone);
    if (++cellsDone == log.length(run)) {
      cellsDone = 0;
      runsDone++;
    }
    ChangeLog.Stamp stamp = runs.stamps().get(run);
    action.accept(
        new PastEdit(
            log.revision(run),
            Instant.ofEpochMilli(stamp.time()),
            stamp.actor(),
            Cells.block(log.chunk(run), cell),
            name(blocks, log.shownBefore(run)),
            name(blocks, log.shownAfter(run))));
    return true;
  }
}
