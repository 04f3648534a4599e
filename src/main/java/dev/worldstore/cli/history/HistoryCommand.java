package dev.worldstore.cli.history;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.cli.command.WorldCommand;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "history",
    description = {
      "List who changed which block, when, and from what.",
      "An empty block stands for the terrain that the game generates there."
    })
public final class HistoryCommand extends WorldCommand {
  private static final List<String> COLUMNS =
      List.of("revision", "time", "actor", "dimension", "x", "y", "z", "old_block", "new_block");

  @Mixin HistoryFilter filters;

  @Option(names = "--newest-first", description = "Start with the latest edit.")
  boolean newestFirst;

  @Option(names = "--limit", paramLabel = "N", description = "Stop after N edits.")
  long limit = Long.MAX_VALUE;

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) {
    History.Filter typed = filters.toFilter(this);

    History.Order order = newestFirst ? History.Order.NEWEST_FIRST : History.Order.OLDEST_FIRST;
    try (World opened = world().openReadOnly(terminal)) {
      History history = opened.history();
      History.Filter filter = history.resolve(typed);
      Iterator<History.Edit> edits = history.edits(filter, order).iterator();
      Table table = format.start(terminal, COLUMNS);
      long rows = 0;
      for (; rows < limit && edits.hasNext(); rows++) {
        History.Edit edit = edits.next();
        BlockPos at = edit.position();
        table.add(
            edit.revision(),
            edit.time(),
            edit.actor(),
            at.dimension(),
            at.x(),
            at.y(),
            at.z(),
            edit.oldBlock(),
            edit.newBlock());
      }
      table.finish();
      terminal.flush();
      if (!(newestFirst && rows == limit) && !history.covers(filter)) {
        HistoryFilter.noteIncomplete(terminal, history);
      }
    }
  }
}
