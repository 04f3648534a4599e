package dev.worldstore.importer;

import dev.worldstore.Seed;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Keeps an import's or an export's account in bounded memory, and tells the listener. One thread at
 * a time.
 */
final class Tally {
  static final String CHUNKS = "chunks";
  static final String UNFINISHED = "unfinished_chunks";
  static final String METADATA = "metadata";

  static final int MAX_LISTED = 100;
  private static final int MAX_ENTRY_LENGTH = 1000;

  private record Report(
      String format,
      Seed seed,
      SortedMap<Integer, String> dimensions,
      SortedMap<String, Long> imported,
      SortedMap<String, Long> leftOut,
      List<String> notRead,
      List<String> notes,
      List<String> problems,
      long problemCount)
      implements ImportReport {}

  private final Importer.Listener listener;
  private final SortedMap<Integer, String> dimensions = new TreeMap<>();
  private final SortedMap<String, Long> imported = new TreeMap<>();
  private final SortedMap<String, Long> leftOut = new TreeMap<>();
  private final Set<String> notRead = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<String> problems = new ArrayList<>();
  private long problemCount;
  private UnaryOperator<String> naming = text -> text;

  Tally(Importer.Listener listener) {
    this.listener = listener;
  }

  void progress(long done, long total) {
    if (Thread.currentThread().isInterrupted()) {
      throw new WorldStoreException("The work was interrupted");
    }
    listener.onProgress(done, total);
  }

  void dimension(int number, String name) {
    dimensions.put(number, name);
  }

  SortedMap<Integer, String> dimensions() {
    return dimensions;
  }

  /** Has messages name a file that the user knows in place of a scratch folder. */
  void alias(Path scratch, Path known) {
    naming = text -> text.replace(scratch.toString(), known.toString());
  }

  String named(String message) {
    return naming.apply(message);
  }

  void imported(String kind, long count) {
    add(imported, kind, count);
  }

  void leftOut(String kind, long count) {
    add(leftOut, kind, count);
  }

  void notRead(String what) {
    list(notRead, named(what));
  }

  void note(String sentence) {
    list(notes, sentence);
  }

  /** Leaves out one of {@code things}, a plural such as "chunks". */
  void problem(String things, String where, Unreadable why) {
    String problem = named(where + ": " + shortened(why.reason()));
    leftOut(why.kind() + "_" + things, 1);
    if (problemCount++ < MAX_LISTED) {
      problems.add(problem);
    }
    listener.onProblem(problem);
  }

  /** Runs a step for one of {@code things}, and leaves that out if it is unreadable or refused. */
  void attempt(String things, String where, Step step) throws IOException {
    try {
      step.run();
    } catch (Unreadable e) {
      problem(things, where, e);
    } catch (WorldStoreException.LimitExceeded e) {
      problem(
          things, where, new Unreadable("oversized", "it is too large (" + e.getMessage() + ")"));
    } catch (WorldStoreException.Invalid | IllegalArgumentException | UTFDataFormatException e) {
      problem(things, where, Unreadable.invalid(e));
    }
  }

  /** A part of the work that may fail alone. */
  interface Step {
    void run() throws IOException, Unreadable;
  }

  /** A world without a chunk is fine, unless the source had some that could not be read. */
  void refuseTotalLoss() {
    if (problemCount > 0 && !imported.containsKey(CHUNKS)) {
      throw new WorldStoreException.Damaged(
          "No chunk could be imported. "
              + problems.get(0)
              + (problemCount > 1 ? " (and " + (problemCount - 1) + " more problems)" : ""));
    }
  }

  ImportReport report(String format, Seed seed) {
    return new Report(
        format,
        seed,
        Collections.unmodifiableSortedMap(dimensions),
        Collections.unmodifiableSortedMap(imported),
        Collections.unmodifiableSortedMap(leftOut),
        List.copyOf(notRead),
        List.copyOf(notes),
        List.copyOf(problems),
        problemCount);
  }

  private static void add(Map<String, Long> counts, String kind, long count) {
    if (count > 0) {
      counts.merge(kind, count, Long::sum);
    }
  }

  private static void list(Set<String> entries, String entry) {
    String text = shortened(entry);
    if (!entries.contains(text)) {
      entries.add(entries.size() < MAX_LISTED - 1 ? text : "and more");
    }
  }

  private static String shortened(String text) {
    return text.length() > MAX_ENTRY_LENGTH ? text.substring(0, MAX_ENTRY_LENGTH) + "..." : text;
  }
}
