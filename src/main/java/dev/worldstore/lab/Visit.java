package dev.worldstore.lab;

import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.lab.map.Colours;
import dev.worldstore.lab.map.Grid;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One actor's edits that lie close together in place and time. They are added newest first. */
final class Visit {
  private static final Duration MAX_PAUSE = Duration.ofMinutes(10);
  private static final int MAX_GAP_BLOCKS = 24;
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
      Box box,
      Instant since,
      Instant until,
      long firstRevision,
      long lastRevision,
      long placed,
      long removed,
      List<Count> blocks,
      List<Count> owners,
      long destroyed,
      long destroyedOlder) {}

  private final String actor;
  private final long lastRevision;
  private final Map<String, Long> blocks = new HashMap<>();
  private final Map<String, Long> owners = new HashMap<>();
  private long firstRevision;
  private Box box;
  private Instant since;
  private Instant until;
  private long placed;
  private long removed;
  private long destroyedOlder;

  Visit(History.Edit newest) {
    actor = newest.actor();
    lastRevision = newest.revision();
    box = Box.of(newest.position());
    since = newest.time();
    until = since;
  }

  boolean takes(History.Edit edit) {
    long x = edit.position().x();
    long z = edit.position().z();
    return Math.max(box.minX() - x, x - box.maxX()) <= MAX_GAP_BLOCKS
        && Math.max(box.minZ() - z, z - box.maxZ()) <= MAX_GAP_BLOCKS
        && Duration.between(edit.time(), since).abs().compareTo(MAX_PAUSE) <= 0;
  }

  void add(History.Edit edit, boolean wasSolid, boolean isSolid) {
    firstRevision = edit.revision();
    box = Grid.union(box, Box.of(edit.position()));
    since = edit.time().isBefore(since) ? edit.time() : since;
    until = edit.time().isAfter(until) ? edit.time() : until;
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
        box,
        since,
        until,
        firstRevision,
        lastRevision,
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
