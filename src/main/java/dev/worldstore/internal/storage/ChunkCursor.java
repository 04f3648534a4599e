package dev.worldstore.internal.storage;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks the saved chunks that have a row in any of some tables, in order, a page at a time. Each
 * page is read when it is asked for, so the caller may change or delete the rows of earlier pages.
 */
public final class ChunkCursor implements Iterable<List<ChunkPos>> {
  private final BiFunction<ChunkTable, @Nullable ChunkPos, List<ChunkPos>> keysAfter;
  private final int pageSize;
  private final List<ChunkTable> tables;

  private ChunkCursor(
      BiFunction<ChunkTable, @Nullable ChunkPos, List<ChunkPos>> keysAfter,
      int pageSize,
      List<ChunkTable> tables) {
    this.keysAfter = keysAfter;
    this.pageSize = pageSize;
    this.tables = tables;
  }

  /** Returns a cursor that reads within one transaction, and so sees one revision. */
  public static ChunkCursor in(StorageReader db, int pageSize, ChunkTable... tables) {
    return new ChunkCursor(
        (table, after) -> db.chunkKeys(table, after, pageSize), pageSize, List.of(tables));
  }

  /** Returns a cursor for long work beside a game. It holds no transaction between its pages. */
  public static ChunkCursor over(
      Supplier<StorageReader> begin, int pageSize, ChunkTable... tables) {
    return new ChunkCursor(
        (table, after) -> {
          try (StorageReader db = begin.get()) {
            return db.chunkKeys(table, after, pageSize);
          }
        },
        pageSize,
        List.of(tables));
  }

  /** Returns the pages, none of which is empty. */
  @Override
  public Iterator<List<ChunkPos>> iterator() {
    return pages().iterator();
  }

  /** Returns the chunks one at a time. */
  public Stream<ChunkPos> chunks() {
    return pages().flatMap(List::stream);
  }

  private Stream<List<ChunkPos>> pages() {
    return Stream.iterate(
        pageAfter(null), page -> !page.isEmpty(), page -> pageAfter(page.get(page.size() - 1)));
  }

  /** Returns the page that follows a chunk, or the first page for null. */
  public List<ChunkPos> pageAfter(@Nullable ChunkPos last) {
    TreeSet<ChunkPos> merged = new TreeSet<>();
    tables.forEach(table -> merged.addAll(keysAfter.apply(table, last)));
    // Past the first pageSize keys, a table may have others that were not read.
    return merged.stream().limit(pageSize).toList();
  }
}
