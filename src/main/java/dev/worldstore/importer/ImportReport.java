package dev.worldstore.importer;

import dev.worldstore.Seed;
import java.util.List;
import java.util.SortedMap;

/**
 * What an import brought over, and what it did not. Counts of zero are absent.
 *
 * @param format the source's format, such as {@code pyrite} or {@code anvil}
 * @param seed the world's seed; 0, with a note, if the source has none
 * @param dimensions the source's name for each dimension of the new world
 * @param imported counts by kind; {@code chunks} are the source's own, not 16×16×16
 * @param leftOut counts by kind
 * @param notRead the source's files, folders, tables and fields that have no place in the world
 * @param notes what was assumed or adjusted
 * @param problems the first things that were left out as damaged or too old
 * @param problemCount how many such things there were
 */
public record ImportReport(
    String format,
    Seed seed,
    SortedMap<Integer, String> dimensions,
    SortedMap<String, Long> imported,
    SortedMap<String, Long> leftOut,
    List<String> notRead,
    List<String> notes,
    List<String> problems,
    long problemCount) {
  /** The most entries in each list. A listener hears of every problem. */
  public static final int MAX_LISTED = 100;
}
