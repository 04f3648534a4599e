package dev.worldstore.importer;

import java.util.List;
import java.util.SortedMap;

/**
 * What an export to Minecraft wrote, and what it did not. Counts of zero are absent. A plain value.
 *
 * @param revision the revision that was written
 * @param exported what was written, counted by kind; {@code chunks} are Minecraft's own
 * @param leftOut what was not, counted by kind
 * @param notes what was assumed or adjusted
 * @param problems the first 100 chunks without land and things that Minecraft cannot hold
 */
public record ExportReport(
    long revision,
    SortedMap<String, Long> exported,
    SortedMap<String, Long> leftOut,
    List<String> notes,
    List<String> problems) {}
