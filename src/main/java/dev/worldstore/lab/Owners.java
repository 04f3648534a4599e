package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.lab.map.Colours;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds whose container a record is: the actor who placed the block that it is attached to. */
final class Owners {
  private static final int MAX_CONTAINERS = 500;
  private static final int MAX_EDITS = 50;
  private static final Pattern ATTACHED =
      Pattern.compile("@(-?\\d{1,9}):(-?\\d{1,9}),(-?\\d{1,9}),(-?\\d{1,9})");

  private final History history;
  private final Map<BlockPos, List<History.Edit>> placings = new HashMap<>();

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
    if (!placings.containsKey(block) && placings.size() >= MAX_CONTAINERS) {
      return Optional.empty();
    }
    return placings.computeIfAbsent(block, this::placings).stream()
        .filter(edit -> edit.revision() < revision)
        .map(History.Edit::actor)
        .findFirst();
  }

  /** Opening a barrel changes its state, and makes it nobody else's. */
  private List<History.Edit> placings(BlockPos block) {
    return history
        .edits(History.Filter.all().at(block), History.Order.NEWEST_FIRST)
        .limit(MAX_EDITS)
        .filter(edit -> !kind(edit.newBlock()).equals(kind(edit.oldBlock())))
        .toList();
  }

  private static String kind(@Nullable String block) {
    return block == null ? "" : Colours.kind(block);
  }
}
