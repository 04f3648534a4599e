package dev.worldstore.lab;

import dev.worldstore.History;
import dev.worldstore.lab.map.Colours;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One actor's edits that lie close together in place and time. They are added newest first. */
final class Visit {
  private static final int MAX_NAMES = 3;

  record Count(String name, long count) {}

  /**
   * What the page shows.
   *
   * @param owners the other actors whose blocks it removed or replaced the most
   * @param destroyed how many blocks of other actors it removed or replaced
   * @param destroyedOlder how many it removed or replaced that were placed too long ago to tell by
   *     whom
   */
  record Summary(
      String actor,
      String colour,
      Extent extent,
      long placed,
      long removed,
      List<Count> blocks,
      List<Count> owners,
      long destroyed,
      long destroyedOlder) {}

  private final String actor;
  private final Map<String, Long> blocks = new HashMap<>();
  private final Map<String, Long> owners = new HashMap<>();
  private Extent extent;
  private long placed;
  private long removed;
  private long destroyedOlder;

  Visit(History.Edit newest) {
    actor = newest.actor();
    extent = Extent.of(newest);
  }

  boolean takes(History.Edit edit) {
    return extent.isNear(Extent.of(edit));
  }

  void add(History.Edit edit, boolean wasSolid, boolean isSolid) {
    extent = placed + removed == 0 ? extent : extent.with(Extent.of(edit));
    placed += isSolid ? 1 : 0;
    removed += isSolid ? 0 : 1;
    if (isSolid || wasSolid) {
      blocks.merge(isSolid ? edit.newBlock() : edit.oldBlock(), 1L, Long::sum);
    }
  }

  void destroyedBlockOf(String owner) {
    if (!owner.equals(actor)) {
      owners.merge(owner, 1L, Long::sum);
    }
  }

  void destroyedOlderBlock() {
    destroyedOlder++;
  }

  Summary summary() {
    return new Summary(
        actor,
        Colours.hex(Colours.ofActor(actor)),
        extent,
        placed,
        removed,
        commonest(blocks, MAX_NAMES),
        commonest(owners, MAX_NAMES),
        owners.values().stream().mapToLong(Long::longValue).sum(),
        destroyedOlder);
  }

  static List<Count> commonest(Map<String, Long> counts, int limit) {
    return counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
        .limit(limit)
        .map(entry -> new Count(entry.getKey(), entry.getValue()))
        .toList();
  }
}
