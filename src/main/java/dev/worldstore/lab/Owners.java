package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.lab.map.Colours;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds whose container a record is: the actor who placed the block that it is attached to. */
final class Owners {
  private static final int MAX_CONTAINERS = 500;
  private static final int MAX_EDITS = 1000;
  private static final Pattern ATTACHED =
      Pattern.compile("@(-?\\d{1,9}):(-?\\d{1,9}),(-?\\d{1,9}),(-?\\d{1,9})");

  /** An edit, with the kinds of its blocks. Opening a barrel leaves its kind as it is. */
  private record Step(History.Edit edit, String from, String to) {}

  private final History history;
  private final Map<BlockPos, List<Step>> pasts = new HashMap<>();
  private final Map<Step, Boolean> undone = new HashMap<>();

  Owners(History history) {
    this.history = history;
  }

  /** Returns the owner just before a revision, if history tells. */
  Optional<String> of(RecordKey key, long revision) {
    Matcher id = ATTACHED.matcher(key.id());
    if (!id.matches()) {
      return Optional.empty();
    }
    int[] at = IntStream.rangeClosed(1, 4).map(i -> Integer.parseInt(id.group(i))).toArray();
    BlockPos block = new BlockPos(at[0], at[1], at[2], at[3]);
    if (!pasts.containsKey(block) && pasts.size() >= MAX_CONTAINERS) {
      return Optional.empty();
    }
    return placer(
        pasts.computeIfAbsent(block, this::past).stream()
            .dropWhile(step -> step.edit.revision() >= revision || step.to.isEmpty())
            .toList());
  }

  /** Takes the edits of a block, newest first. */
  private Optional<String> placer(List<Step> past) {
    for (int i = 0; i < past.size(); i++) {
      Step step = past.get(i);
      boolean places = step.to.equals(past.get(0).to) && !step.from.equals(step.to);
      if (places && ActorNames.isPerson(step.edit.actor()) && counts(past, i)) {
        return Optional.of(step.edit.actor());
      }
    }
    return Optional.empty();
  }

  /** A placing does not count if it is a rollback, or if one had undone it by the newest edit. */
  private boolean counts(List<Step> past, int index) {
    Step placing = past.get(index);
    if (past.stream().skip(index + 1L).noneMatch(older -> older.from.equals(placing.to))) {
      // It is the first of its kind there, which spares most containers the questions below.
      return true;
    }
    return isUndone(placing) ? isUndone(past.get(0)) : !isUndone(past.get(index + 1));
  }

  /**
   * A rollback may bear any name, but history knows what it undid: to roll that back again would
   * neither restore the block nor have to keep it.
   */
  private boolean isUndone(Step step) {
    History.Edit edit = step.edit;
    return !Objects.equals(edit.oldBlock(), edit.newBlock())
        && undone.computeIfAbsent(
            step,
            unasked -> {
              History.Filter only =
                  History.Filter.all()
                      .at(edit.position())
                      .revisions(edit.revision(), edit.revision());
              History.Rollback again = history.previewRollback(only);
              return again.restored() + again.kept() == 0;
            });
  }

  private List<Step> past(BlockPos block) {
    return history
        .edits(History.Filter.all().at(block), History.Order.NEWEST_FIRST)
        .limit(MAX_EDITS)
        .map(edit -> new Step(edit, kind(edit.oldBlock()), kind(edit.newBlock())))
        .toList();
  }

  private static String kind(@Nullable String block) {
    return block == null || Colours.isAir(block) ? "" : Colours.kind(block);
  }
}
