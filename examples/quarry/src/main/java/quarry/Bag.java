package quarry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a miner carries, or a crate holds. */
record Bag(List<Stack> stacks) {
  record Stack(String item, int count) {}

  static final Bag EMPTY = new Bag(List.of());

  static Bag of(String item) {
    return new Bag(List.of(new Stack(item, 1)));
  }

  Bag plus(Bag other) {
    Map<String, Integer> counts = counts();
    other.counts().forEach((item, count) -> counts.merge(item, count, Integer::sum));
    List<Stack> sum = new ArrayList<>();
    counts.forEach((item, count) -> sum.add(new Stack(item, count)));
    return new Bag(sum);
  }

  Map<String, Integer> counts() {
    Map<String, Integer> counts = new TreeMap<>();
    stacks.forEach(stack -> counts.merge(stack.item(), stack.count(), Integer::sum));
    return counts;
  }
}
