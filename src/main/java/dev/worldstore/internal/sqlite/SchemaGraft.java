package dev.worldstore.internal.sqlite;

import dev.worldstore.internal.jdbc.Session;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/**
 * Makes the tables of a file readable again when its header or its schema is not. A copy of the
 * file gets a new first page, whose schema points at the pages where the tables used to start.
 */
public final class SchemaGraft {
  private static final int PAGE_BYTES = 4096;
  private static final int PAGE_COUNT_OFFSET = 28;
  private static final Set<String> NOT_NEEDED =
      Set.of(
          "numbers",
          "record_keys",
          "record_items",
          "journal_keys",
          "journal_cells",
          "journal_actors");

  private SchemaGraft() {}

  /** Fills an empty folder, and returns the copy. No writer may have the damaged file open. */
  public static SqliteFile copy(SqliteFile damaged, Map<String, Long> roots, Path folder)
      throws IOException {
    byte[] page = firstPage(roots, new SqliteFile(folder.resolve("template.db")));
    SqliteFile copy = new SqliteFile(folder.resolve("grafted.db"));

    copyBytes(damaged.path(), copy.path());
    graft(page, copy);
    if (damaged.walBytes() > 0) {
      // The log may have a first page of its own, so it is checkpointed first, and page 1 written
      // again.

      copyBytes(damaged.wal(), copy.wal());
      SqliteFile.close(SqliteInspection.connect(copy, SqliteFile.Access.READ_AND_TIDY));
      graft(page, copy);
    }
    return copy;
  }

  private static void copyBytes(Path from, Path to) throws IOException {
    try (InputStream in = new FileInputStream(from.toFile());
        OutputStream out = new FileOutputStream(to.toFile())) {
      in.transferTo(out);
    }
  }

  private static void graft(byte[] page, SqliteFile copy) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(copy.path().toFile(), "rw")) {
      file.write(page);
    }
  }

  private static byte[] firstPage(Map<String, Long> roots, SqliteFile template) throws IOException {
    Session session = template.open(SqliteFile.Access.CREATE);
    try {
      session.execute("PRAGMA page_size = " + PAGE_BYTES, "PRAGMA writable_schema = ON", "BEGIN");
      // Damaged files are scanned, not searched; and all the definitions must fit on one page.
      for (Schema.Item table : Schema.tablesWithoutIndexes(Format.VERSION)) {
        Long root = roots.get(table.name());
        if (root != null && !NOT_NEEDED.contains(table.name())) {
          session.update(
              "INSERT INTO sqlite_schema VALUES ('table', ?, ?, ?, ?)",
              table.name(),
              table.name(),
              root,
              table.sql());
        }
      }
      session.update("COMMIT");
    } finally {
      SqliteFile.close(session);
    }
    try (InputStream in = new FileInputStream(template.path().toFile())) {
      byte[] page = in.readNBytes(PAGE_BYTES);
      // With no page count, SQLite goes by the file's length.
      ByteBuffer.wrap(page).putInt(PAGE_COUNT_OFFSET, 0);
      return page;
    }
  }
}
