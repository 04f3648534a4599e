package dev.worldstore.internal.history;

import dev.worldstore.internal.format.StackLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a record's versions show of its room, since a tool does not know the game's rules. */
final class Room {
  final StackLayout layout;

  /** The largest stack of each item. */
  final Map<String, Long> largest = new HashMap<>();

  /** One more than the highest slot that was used. */
  long slots;

  /** Whether the list has a fixed length, with null for an empty place. */
  boolean hasGaps;

  /** Whether alike items have lain in several stacks, which shows that stacks have a limit. */
  boolean splits;

  Room(StackLayout layout) {
    this.layout = layout;
  }

  void learnFrom(Container version) {
    hasGaps |= version.hasGaps();
    Set<List<Object>> kinds = new HashSet<>();
    for (Stack stack : version.stacks()) {
      largest.merge(stack.item(), stack.count(), Math::max);
      slots = Math.max(slots, stack.slot() + 1);
      splits |= !kinds.add(stack.kind());
    }
  }

  /** Returns whether nothing shows that its stacks have a limit. */
  boolean isPlainList() {
    return slots == 0 && !hasGaps && !splits;
  }
}
