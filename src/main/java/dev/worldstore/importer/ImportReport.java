package dev.worldstore.importer;

import dev.worldstore.Seed;
import java.util.List;
import java.util.SortedMap;

/**
 * What an import brought over, and what it did not. Counts of zero are absent, and each list has at
 * most 100 entries; a listener hears of every problem. A plain value.
 */
public interface ImportReport {
  /**
   * Returns the source's format: {@code json}, {@code pyrite}, {@code anvil}, {@code polar} or
   * {@code schematic}.
   */
  String format();

  /** Returns the world's seed; 0, with a note, if the source has none. */
  Seed seed();

  /** Returns the source's name for each dimension of the new world. */
  SortedMap<Integer, String> dimensions();

  /** Returns what came over, counted by kind; {@code chunks} are the source's own, not 16×16×16. */
  SortedMap<String, Long> imported();

  /** Returns what did not, counted by kind. */
  SortedMap<String, Long> leftOut();

  /** Returns the source's files, folders, tables and fields that have no place in the world. */
  List<String> notRead();

  /** Returns what was assumed or adjusted. */
  List<String> notes();

  /** Returns the first things that were left out as damaged or too old. */
  List<String> problems();

  /** Returns how many such things there were. */
  long problemCount();
}
