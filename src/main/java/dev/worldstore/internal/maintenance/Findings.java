package dev.worldstore.internal.maintenance;

import dev.worldstore.Care;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a verification finds. It is filled by one thread, and never altered once handed out. */
public final class Findings implements Care.Report {
  private static final int MAX_PROBLEMS = 1000;
  private static final int MAX_KEYS = 100_000;
  private static final int MAX_MESSAGE_CHARS = 1000;
  private static final int KEYS_IN_A_SUMMARY = 5;

  private record Found(Care.Problem.Kind kind, String message) implements Care.Problem {}

  private final Set<Care.Problem> problems = new LinkedHashSet<>();
  private final SortedSet<ChunkPos> chunks = new TreeSet<>();
  private final SortedSet<RecordKey> records = new TreeSet<>();
  private boolean pagesSound;
  private @Nullable Head head;
  private CheckedJournal journal;

  public Findings() {
    this(CheckedJournal.NONE);
  }

  /** Starts from what an earlier verification found sound. */
  public Findings(CheckedJournal journal) {
    this.journal = journal;
  }

  /** Returns what is known of the journal, provided that there are no problems. */
  public CheckedJournal journal() {
    return journal;
  }

  void journal(CheckedJournal checked) {
    journal = checked;
  }

  /** Notes that the structure was checked and is sound, so a bad row was changed as a row. */
  void pagesAreSound() {
    pagesSound = true;
  }

  public boolean hasSoundPages() {
    return pagesSound;
  }

  void head(Head head) {
    this.head = head;
  }

  /** Returns the head, if it could be read. */
  public @Nullable Head head() {
    return head;
  }

  public void add(Care.Problem.Kind kind, String message) {
    if (problems.size() < MAX_PROBLEMS) {
      problems.add(
          new Found(kind, message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS))));
    }
  }

  /** Notes a row that is not as it was written; the key is a chunk's or a record's, if known. */
  public void badRow(@Nullable Object key, String message) {
    add(pagesSound ? Care.Problem.Kind.CHANGED : Care.Problem.Kind.DAMAGED, message);
    affects(key);
  }

  void affects(@Nullable Object key) {
    if (key instanceof ChunkPos chunk && chunks.size() < MAX_KEYS) {
      chunks.add(chunk);
    } else if (key instanceof RecordKey record && records.size() < MAX_KEYS) {
      records.add(record);
    }
  }

  /** Runs a check, notes the damage that it throws, and returns whether it passed. */
  boolean passes(Runnable check) {
    try {
      check.run();
      return true;
    } catch (WorldStoreException.Damaged e) {
      badRow(null, String.valueOf(e.getMessage()));
      return false;
    }
  }

  public boolean has(Care.Problem.Kind kind) {
    return problems.stream().anyMatch(problem -> problem.kind() == kind);
  }

  /** Returns whether the file is sound in itself, though it may lack later revisions. */
  public boolean isWhole() {
    return !has(Care.Problem.Kind.DAMAGED) && !has(Care.Problem.Kind.CHANGED);
  }

  @Override
  public boolean isSound() {
    return problems.isEmpty();
  }

  @Override
  public OptionalLong revision() {
    return head == null ? OptionalLong.empty() : OptionalLong.of(head.revision());
  }

  @Override
  public List<Care.Problem> problems() {
    return List.copyOf(problems);
  }

  @Override
  public SortedSet<ChunkPos> chunks() {
    return Collections.unmodifiableSortedSet(chunks);
  }

  @Override
  public SortedSet<RecordKey> records() {
    return Collections.unmodifiableSortedSet(records);
  }

  @Override
  public String summary() {
    if (problems.isEmpty()) {
      return "No damage was found" + (head == null ? "." : " at revision " + head.revision() + ".");
    }
    StringBuilder text = new StringBuilder(problems.iterator().next().message());
    if (problems.size() > 1) {
      text.append(" (the first of ").append(problems.size());
      text.append(problems.size() == MAX_PROBLEMS ? " or more problems)" : " problems)");
    }
    text.append('.');
    int affected = chunks.size() + records.size();
    if (affected > 0) {
      text.append(
          Stream.concat(chunks.stream(), records.stream())
              .limit(KEYS_IN_A_SUMMARY)
              .map(String::valueOf)
              .collect(Collectors.joining("; ", " Affected: ", "")));
      text.append(
          affected > KEYS_IN_A_SUMMARY
              ? "; and " + (affected - KEYS_IN_A_SUMMARY) + " more."
              : ".");
    }
    if (has(Care.Problem.Kind.CHANGED)) {
      text.append(" The pages are sound, so rows were changed by hand, or bits flipped in them.");
    }
    return text.toString();
  }

  @Override
  public String toString() {
    return summary();
  }
}
