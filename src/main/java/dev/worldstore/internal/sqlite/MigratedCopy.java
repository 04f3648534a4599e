package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNull;

import dev.worldstore.UpgradeProgress;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A copy of an older world in today's format. Migrations only ever run on such a copy, so none can
 * harm a world. Closing it deletes it, with its folder.
 *
 * @param from the format of the original
 */
public record MigratedCopy(SqliteFile file, int from) implements AutoCloseable {
  /** Makes it in the temporary folder, for those who must leave the world's own as it is. */
  public static MigratedCopy temporary(SqliteFile source, UpgradeProgress progress) {
    try {
      return in(Files.createTempDirectory("worldstore-migrated-"), source, progress);
    } catch (IOException e) {
      throw Folders.failure(
          "A copy of " + source.path() + " cannot be made",
          Path.of(System.getProperty("java.io.tmpdir")),
          e);
    }
  }

  /** Makes it in an empty folder, which becomes its own. */
  public static MigratedCopy in(Path folder, SqliteFile source, UpgradeProgress progress) {
    SqliteFile file = new SqliteFile(folder.resolve("world.db"));
    try {
      Copies.compact(source, file, () -> false);
      return new MigratedCopy(file, Migrations.upgrade(file, progress));
    } catch (RuntimeException | Error e) {
      Folders.discard(folder);
      throw e;
    }
  }

  @Override
  public void close() {
    Folders.discard(requireNonNull(file.path().getParent()));
  }
}
