package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Follows items whose data changed while they lay in one record, as a tool's does with use. */
final class Wear {
  private record Step(Leg from, Leg to) {}

  private static final Comparator<Step> LIKELIEST_FIRST =
      Comparator.comparing(
              (Step step) ->
                  step.from.stack.slot() < 0 || step.from.stack.slot() != step.to.stack.slot())
          .thenComparingLong(step -> difference(step.from.stack, step.to.stack));

  /** What each kind of item in a record turned into, by revision. */
  private final Map<List<Object>, TreeMap<Long, Stack>> next = new HashMap<>();

  /** Takes the legs of one replacement, and uses them up. */
  void learnFrom(List<Leg> legs) {
    legs.stream()
        .filter(leg -> !leg.isGain)
        .flatMap(from -> from.opposites.stream().map(to -> new Step(from, to)))
        .sorted(LIKELIEST_FIRST)
        .forEachOrdered(this::add);
  }

  private void add(Step step) {
    long count = Math.min(step.from.open, step.to.open);
    if (count > 0) {
      step.from.open -= count;
      step.to.open -= count;
      next.computeIfAbsent(
              List.of(step.from.key, step.from.stack.kind()), unused -> new TreeMap<>())
          .putIfAbsent(step.from.revision, step.to.stack);
    }
  }

  /** Returns what a leg's items have since turned into, the newest first. */
  List<Stack> of(Leg gain) {
    List<Stack> forms = new ArrayList<>();
    for (Map.Entry<Long, Stack> form = after(gain.key, gain.stack, gain.revision);
        form != null;
        form = after(gain.key, form.getValue(), form.getKey())) {
      forms.add(form.getValue());
    }
    Collections.reverse(forms);
    return forms;
  }

  private Map.@Nullable Entry<Long, Stack> after(RecordKey key, Stack stack, long revision) {
    TreeMap<Long, Stack> steps = next.get(List.of(key, stack.kind()));
    return steps == null ? null : steps.higherEntry(revision);
  }

  /**
   * Counts the characters that differ, because a game may keep all of an item's data in one text.
   */
  private static long difference(Stack one, Stack other) {
    long differing = 0;
    for (String field : one.data().keySet()) {
      String a = String.valueOf(one.data().get(field));
      String b = String.valueOf(other.data().get(field));
      int shorter = Math.min(a.length(), b.length());
      int same = 0;
      while (same < shorter && a.charAt(same) == b.charAt(same)) {
        same++;
      }
      for (int i = 1; same < shorter && a.charAt(a.length() - i) == b.charAt(b.length() - i); i++) {
        same++;
      }
      differing += Math.max(a.length(), b.length()) - same;
    }
    return differing;
  }
}
