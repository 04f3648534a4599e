package dev.worldstore.internal.history;

import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a selection's runs in order of revision, a bounded number at a time.
 *
 * <p>The rows of one batch are in order of chunk, so they are read together and sorted. If that is
 * too many runs, they are read again for one window of revisions after another. One revision needs
 * no sorting, so however large it is, it is read a row at a time.
 */
final class OrderedRuns {
  static final int SORTED_RUNS = 1 << 19;

  private record Window(List<Long> ids, Selection selection) {}

  private final WorldReader reader;
  private final boolean newestFirst;
  private final int sortedRuns;
  private final Scan scan = new Scan();
  private final Deque<Window> windows = new ArrayDeque<>();

  OrderedRuns(
      WorldReader reader,
      Selection selection,
      List<Long> ids,
      boolean newestFirst,
      int sortedRuns) {
    this.reader = reader;
    this.newestFirst = newestFirst;
    this.sortedRuns = sortedRuns;
    for (int start = 0, end = 1; start < ids.size(); end++) {
      if (end == ids.size()
          || Segment.revisionOf(ids.get(end)) != Segment.revisionOf(ids.get(start))) {
        windows.add(new Window(ids.subList(start, end), selection));
        start = end;
      }
    }
  }

  /** Returns the next runs, or null at the end. Within one result they are always oldest first. */
  @Nullable Runs next() {
    while (!windows.isEmpty()) {
      Runs runs = read(newestFirst ? windows.removeLast() : windows.removeFirst());
      if (runs != null && runs.size() > 0) {
        return runs;
      }
    }
    return null;
  }

  /** Returns null if it has split the window instead. */
  private @Nullable Runs read(Window window) {
    Selection selection = window.selection;
    if (selection.first() == selection.last() && window.ids.size() > 1) {
      putBack(window.ids.stream().map(id -> new Window(List.of(id), selection)).toList());
      return null;
    }
    Runs held = new Runs();
    TreeMap<Long, Integer> unheld = new TreeMap<>();
    for (long id : window.ids) {
      Runs runs = scan.read(reader, id, selection);
      for (int run = 0; run < runs.size(); run++) {
        if (held.size() < sortedRuns || window.ids.size() == 1) {
          held.add(runs, run);
        } else {
          unheld.merge(runs.log().revision(run), 1, Integer::sum);
        }
      }
    }
    if (unheld.isEmpty()) {
      return sorted(held, Segment.revisionOf(window.ids.get(0)));
    }
    for (int run = 0; run < held.size(); run++) {
      unheld.merge(held.log().revision(run), 1, Integer::sum);
    }
    putBack(split(window, unheld));
    return null;
  }

  private List<Window> split(Window window, SortedMap<Long, Integer> runsByRevision) {
    List<Window> parts = new ArrayList<>();
    long first = runsByRevision.firstKey();
    long last = first;
    long count = 0;
    for (Map.Entry<Long, Integer> revision : runsByRevision.entrySet()) {
      if (count > 0 && count + revision.getValue() > sortedRuns) {
        parts.add(new Window(window.ids, window.selection.within(first, last)));
        first = revision.getKey();
        count = 0;
      }
      last = revision.getKey();
      count += revision.getValue();
    }
    parts.add(new Window(window.ids, window.selection.within(first, last)));
    return parts;
  }

  private void putBack(List<Window> parts) {
    if (newestFirst) {
      windows.addAll(parts);
    } else {
      for (int i = parts.size() - 1; i >= 0; i--) {
        windows.addFirst(parts.get(i));
      }
    }
  }

  private static Runs sorted(Runs runs, long firstRevision) {
    long[] keys = new long[runs.size()];
    Arrays.setAll(keys, run -> (runs.log().revision(run) - firstRevision) << 24 | run);
    Arrays.sort(keys);
    Runs sorted = new Runs();
    for (long key : keys) {
      sorted.add(runs, (int) key & 0xffffff);
    }
    return sorted;
  }
}
