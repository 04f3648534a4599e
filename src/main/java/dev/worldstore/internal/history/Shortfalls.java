package dev.worldstore.internal.history;

import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds up what a rollback could not put back, by reason, record and item. */
final class Shortfalls {
  private record Cause(RecordHistory.Reason reason, RecordKey key, String item) {}

  private final Map<Cause, Long> counts = new LinkedHashMap<>();

  void add(RecordHistory.Reason reason, RecordKey key, String item, long count) {
    if (count != 0) {
      counts.merge(new Cause(reason, key, item), count, (a, b) -> a + b == 0 ? null : a + b);
    }
  }

  void add(RecordHistory.Shortfall more) {
    add(more.reason(), more.key(), more.item(), more.count());
  }

  long count(RecordHistory.Reason reason, RecordKey key, String item) {
    return counts.getOrDefault(new Cause(reason, key, item), 0L);
  }

  List<RecordHistory.Shortfall> toList() {
    return counts.entrySet().stream()
        .map(
            each ->
                new RecordHistory.Shortfall(
                    each.getKey().reason, each.getKey().key, each.getKey().item, each.getValue()))
        .toList();
  }
}
