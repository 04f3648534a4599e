package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.storage.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Shrinks a world's file in place. VACUUM would need a second copy and stop all saving, and an
 * incremental vacuum alone gives back only pages that are wholly empty. So sparse tables are first
 * rewritten a few rows at a time, which empties pages.
 */
final class FileSpace implements Space {
  /** How full a rewrite leaves a b-tree's pages, and below what it is worth the work. */
  private record Fill(double packed, double sparse) {}

  private static final Fill USUAL = new Fill(0.9, 0.81);

  /** Rows that are appended leave less than one row's room in a page. */
  private static final Fill SMALL_ROWS = new Fill(0.98, 0.96);

  private static final int SMALL_ROW_BYTES = 128;
  private static final int FEWEST_PAGES = 8;
  private static final int PAGES_A_STEP = 256;
  private static final long WAL_BYTES_A_CHECKPOINT = 2 << 20;

  private final SqliteFile file;
  private final WriterConnection writer;
  private final List<Job> jobs = new ArrayList<>();
  private long compactBytes;

  /** Measures the file on a connection of its own. */
  FileSpace(SqliteFile file, SqliteFile.Access access, WriterConnection writer) {
    this.file = file;
    this.writer = writer;
    Session db = file.open(access);
    try {
      // Under its own name, dbstat could be a view that the file defines.
      db.execute(
          "PRAGMA temp_store = MEMORY",
          "PRAGMA query_only = OFF",
          "CREATE VIRTUAL TABLE temp.pages USING dbstat(main)",
          "PRAGMA query_only = ON");
      compactBytes = usedBytes(db);
      // First what needs no room, in case the disk is nearly full.
      add(FileSpace::releasePages);
      for (Schema.Item item : Schema.expected(Format.VERSION).items()) {
        if (item.type().equals("table")) {
          plan(db, new TableRewrite(db, item));
        }
      }
      add(FileSpace::releasePages);
      jobs.add(this::emptyWal);
    } finally {
      SqliteFile.close(db);
    }
  }

  static long usedBytes(Session db) {
    long pages = db.number("PRAGMA page_count") - db.number("PRAGMA freelist_count");
    return pages * db.number("PRAGMA page_size");
  }

  private void plan(Session db, TableRewrite table) {
    boolean sparseKeys = isSparse(db, table.keyTree(), false);
    if (sparseKeys) {
      add(table.inKeyOrder());
    }
    // Rewriting the keys of such a table scatters its rows.
    if (table.hasRowsApartFromKeys() && (isSparse(db, table.name(), true) || sparseKeys)) {
      add(table.toTheEnd());
    }
  }

  /** Returns whether a b-tree is worth rewriting, and counts what that would gain. */
  private boolean isSparse(Session db, String tree, boolean appended) {
    long[] sizes =
        db.first(
            "SELECT pageno, pgsize, unused, ncell FROM temp.pages WHERE name = ? AND aggregate = TRUE",
            row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)},
            tree);
    if (sizes == null || sizes[0] < FEWEST_PAGES) {
      return false;
    }
    long used = sizes[1] - sizes[2];
    Fill fill = appended && used < SMALL_ROW_BYTES * sizes[3] ? SMALL_ROWS : USUAL;
    if (used > fill.sparse * sizes[1]) {
      return false;
    }
    compactBytes -= sizes[1] - (long) (used / fill.packed);
    return true;
  }

  private void add(Predicate<Session> step) {
    jobs.add(
        () -> {
          try {
            keepWalSmall();
            Session db = writer.begin();
            boolean more = step.test(db);
            writer.beforeCommit();
            db.update("COMMIT");
            return more;
          } catch (RuntimeException | OutOfMemoryError e) {
            writer.reset();
            throw e;
          }
        });
  }

  /** A log that took every rewritten page would be the second copy. */
  private void keepWalSmall() {
    if (file.walBytes() > WAL_BYTES_A_CHECKPOINT) {
      writer.session().execute("PRAGMA wal_checkpoint(PASSIVE)");
    }
    if (file.walBytes() > SpaceWatch.LARGE_WAL_BYTES && !SpaceWatch.truncateWal(writer.session())) {
      throw new WorldStoreException(
          "A long read keeps the write-ahead log of "
              + file.path()
              + " from being emptied; compact again when it has ended");
    }
  }

  private static boolean releasePages(Session db) {
    long before = db.number("PRAGMA freelist_count");
    db.call(
        () -> {
          // Only this way does the driver run the pragma to its end.
          try (var statement = db.connection().createStatement()) {
            return statement.executeUpdate("PRAGMA incremental_vacuum(" + PAGES_A_STEP + ")");
          }
        });
    long after = db.number("PRAGMA freelist_count");
    return after > 0 && after < before;
  }

  /**
   * The file is cut to its new length by a checkpoint; if a reader is in the way, by a later one.
   */
  private boolean emptyWal() {
    SpaceWatch.truncateWal(writer.session());
    return false;
  }

  @Override
  public long compactBytes() {
    return compactBytes;
  }

  @Override
  public List<Job> jobs() {
    return jobs;
  }
}
