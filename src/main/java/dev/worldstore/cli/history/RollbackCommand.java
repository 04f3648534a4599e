package dev.worldstore.cli.history;

import dev.worldstore.History;
import dev.worldstore.History.RollbackOption;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.cli.command.AnyText;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rollback",
    description = {
      "Undo the edits that match the filters.",
      "At each position they are undone from the newest back, until an edit that does not match,"
          + " which is kept. Data attached to a block comes back with it. The rollback is itself a"
          + " change, so it can be rolled back."
    })
public final class RollbackCommand extends ReportCommand {
  private static final int ACTORS_NAMED = 10;

  @Mixin HistoryFilter filters;

  @Option(
      names = "--as",
      preprocessor = AnyText.class,
      paramLabel = "ACTOR",
      description = "The actor of the rollback's own change (default: rollback).")
  String actor = "rollback";

  @Option(names = "--force", description = "Also undo the later edits that are in the way.")
  boolean force;

  @Option(names = "--items", description = "Also undo the matching changes' moves of items.")
  boolean items;

  @Option(names = "--dry-run", description = "Only count; works beside a running game.")
  boolean dryRun;

  @Override
  protected void run(Terminal terminal) {
    if (filters.isEmpty()) {
      throw wrongUsage(
          "Give a filter, such as --actor or --since; --revision 1.. means every edit");
    }
    History.Filter typed = filters.toFilter(this);
    RollbackOption[] options = options();
    History.Rollback result;
    try (World opened = dryRun ? world().openReadOnly(terminal) : world().open(terminal)) {
      History history = opened.history();
      History.Filter filter = history.resolve(typed);
      result =
          dryRun
              ? history.previewRollback(filter, step -> {}, options)
              : history.rollback(filter, actor, options);
      if (!result.isComplete()) {
        HistoryFilter.noteIncomplete(terminal, history);
      }
    }
    report
        .add("dry_run", dryRun)
        .add("restored", result.restored())
        .add("restored_to_earlier_edit", result.restoredToEarlierEdit())
        .add("kept", result.kept())
        .add("kept_by", result.keptByActor())
        .add("overwritten_by", result.overwrittenByActor())
        .add("records_restored", result.recordsRestored())
        .add("records_left_out", result.recordsLeftOut())
        .add("items_returned", result.itemsReturned())
        .add("shortfalls", result.shortfalls(), RollbackCommand::fields, RollbackCommand::line)
        .add("left_item_moves", result.leftItemMoves())
        .add("chunks", result.chunks())
        .add("revisions", result.revisions())
        .add("complete", result.isComplete())
        .print(terminal, sentence(result));
    List<Long> revisions = result.revisions();
    if (!report.json && items) {
      terminal.println(
          (dryRun ? "Would return " : "Returned ")
              + Text.count(result.itemsReturned(), "item")
              + ".");
    }
    if (!report.json) {
      result.shortfalls().forEach(shortfall -> terminal.println(line(shortfall)));
    }
    if (!report.json && result.leftItemMoves()) {
      terminal.println(
          "These changes also moved items, which stay where they are. "
              + (dryRun || revisions.isEmpty() || result.shortfalls().isEmpty()
                  ? "Add --items to return them."
                  : "To return them too, undo this and repeat it with --items."));
    }
    if (!report.json && !result.keptByActor().isEmpty()) {
      terminal.println(
          "In the way: later edits by "
              + actors(result.keptByActor())
              + "."
              + (force ? "" : " Add --force to restore over them."));
    }
    if (!report.json && !result.overwrittenByActor().isEmpty()) {
      terminal.println(
          (dryRun ? "Would overwrite" : "Overwrote")
              + " later edits by "
              + actors(result.overwrittenByActor())
              + ".");
    }
    if (!report.json && !revisions.isEmpty()) {
      long last = revisions.get(revisions.size() - 1);
      terminal.println(
          "To undo this: worldstore rollback %s --revision %s%s"
              .formatted(
                  Text.shellWord(world().name()),
                  revisions.size() == 1 ? last : revisions.get(0) + ".." + last,
                  items ? " --items" : ""));
    }
  }

  private static Map<String, ?> fields(RecordHistory.Shortfall shortfall) {
    return new TreeMap<>(
        Map.of(
            "reason",
            shortfall.reason().name().toLowerCase(Locale.ROOT),
            "type",
            shortfall.key().type(),
            "id",
            shortfall.key().id(),
            "item",
            shortfall.item(),
            "count",
            shortfall.count()));
  }

  private static String line(RecordHistory.Shortfall shortfall) {
    String items = shortfall.count() + " " + Text.quoted(shortfall.item());
    RecordKey key = shortfall.key();
    return switch (shortfall.reason()) {
      case SPENT -> "Shortfall: " + key + " no longer has " + items + ".";
      case FULL -> "Full: " + key + " has no room for " + items + ", which stay where they are.";
      case GONE -> "Gone: " + key + " cannot take back " + items + ", which stay where they are.";
      case USED_UP -> "Shortfall: " + key + " lost " + items + " that no record got.";
      case NO_SOURCE -> "Kept: " + key + " got " + items + " that came from no record.";
      case REMOVED -> "Removed: " + key + " went with its block, and still held " + items + ".";
      case PICKED_UP ->
          "Shortfall: "
              + key
              + " may have picked up "
              + items
              + " from a broken chest, which comes back without them.";
    };
  }

  private RollbackOption[] options() {
    List<RollbackOption> options = new ArrayList<>();
    if (force) {
      options.add(RollbackOption.FORCE);
    }
    if (items) {
      options.add(RollbackOption.ITEMS);
    }
    return options.toArray(RollbackOption[]::new);
  }

  private static String actors(Map<String, Long> blocks) {
    int others = blocks.size() - ACTORS_NAMED;
    return blocks.entrySet().stream()
            .limit(ACTORS_NAMED)
            .map(
                actor ->
                    Text.quoted(actor.getKey())
                        + " ("
                        + Text.count(actor.getValue(), "block")
                        + ")")
            .collect(Collectors.joining(", "))
        + (others > 0 ? " and " + Text.count(others, "other") : "");
  }

  private String sentence(History.Rollback result) {
    StringBuilder text = new StringBuilder(dryRun ? "Would restore " : "Restored ");
    text.append(Text.count(result.restored(), "block"));
    if (result.restoredToEarlierEdit() > 0) {
      text.append(" (%s to an earlier edit)".formatted(result.restoredToEarlierEdit()));
    }
    if (result.recordsRestored() > 0) {
      text.append(" and ").append(Text.count(result.recordsRestored(), "attached record"));
    }
    text.append(dryRun ? ", and keep " : ", and kept ");
    text.append(Text.count(result.kept(), "block")).append(" with a later edit.");
    if (result.recordsLeftOut() > 0) {
      text.append(" Left out for a unique key or a parent: ");
      text.append(Text.count(result.recordsLeftOut(), "record")).append('.');
    }
    return text.append(dryRun ? " Nothing was written." : "").toString();
  }
}
