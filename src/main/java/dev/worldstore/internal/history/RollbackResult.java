package dev.worldstore.internal.history;

import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The counts of one rollback. Each of its changes adds to them. */
final class RollbackResult implements History.Rollback {
  final Map<String, Long> keptBy = new HashMap<>();
  final Map<String, Long> overwrittenBy = new HashMap<>();
  final Set<ChunkPos> chunks = new HashSet<>();
  final Set<RecordKey> records = new HashSet<>();
  final List<Long> revisions = new ArrayList<>();
  long restored;
  long restoredToEarlierEdit;
  long kept;
  long recordsRestored;
  long recordsLeftOut;
  long itemsReturned;
  final List<RecordHistory.Shortfall> shortfalls = new ArrayList<>();
  boolean leftItemMoves;
  boolean complete;

  @Override
  public long restored() {
    return restored;
  }

  @Override
  public long restoredToEarlierEdit() {
    return restoredToEarlierEdit;
  }

  @Override
  public long kept() {
    return kept;
  }

  @Override
  public Map<String, Long> keptByActor() {
    return mostFirst(keptBy);
  }

  @Override
  public Map<String, Long> overwrittenByActor() {
    return mostFirst(overwrittenBy);
  }

  @Override
  public long recordsRestored() {
    return recordsRestored;
  }

  @Override
  public long recordsLeftOut() {
    return recordsLeftOut;
  }

  @Override
  public Set<RecordKey> records() {
    return Set.copyOf(records);
  }

  @Override
  public long itemsReturned() {
    return itemsReturned;
  }

  @Override
  public List<RecordHistory.Shortfall> shortfalls() {
    return List.copyOf(shortfalls);
  }

  @Override
  public boolean leftItemMoves() {
    return leftItemMoves;
  }

  @Override
  public long chunks() {
    return chunks.size();
  }

  @Override
  public List<Long> revisions() {
    return List.copyOf(revisions);
  }

  @Override
  public boolean isComplete() {
    return complete;
  }

  @Override
  public String toString() {
    return "Rollback[restored=" + restored + ", kept=" + kept + ", revisions=" + revisions + "]";
  }

  private static Map<String, Long> mostFirst(Map<String, Long> counts) {
    Map<String, Long> sorted = new LinkedHashMap<>();
    counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
        .forEachOrdered(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return Collections.unmodifiableMap(sorted);
  }
}
