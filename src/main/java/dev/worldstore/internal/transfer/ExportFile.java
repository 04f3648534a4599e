package dev.worldstore.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldInfo;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.util.Folders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Exports to a file that appears whole or not at all. */
public final class ExportFile {
  private static final Set<String> OWN_FILES =
      Set.of(
          "world.db",
          "world.db-wal",
          "world.db-shm",
          "world.lock",
          "world.mark",
          "world.notes",
          "backup.lock",
          "backup.checked");

  private ExportFile() {}

  public static WorldInfo write(WorldReader reader, Path file) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (OWN_FILES.contains(String.valueOf(target.getFileName()).toLowerCase(Locale.ROOT))
        || (Files.exists(target) && !Files.isRegularFile(target))) {
      throw new WorldStoreException.Invalid(
          file + " is a folder, a device or a world's own file; name another file to export to");
    }
    Path folder = requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString());
    }
    Path scratch =
        folder.resolve(
            ".worldstore-export-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      WorldInfo written;
      try (FileOutputStream out = new FileOutputStream(scratch.toFile())) {
        written = JsonExport.write(reader, out);
        out.getFD().sync();
      }
      Folders.move(scratch, target);
      return written;
    } finally {
      Files.deleteIfExists(scratch);
    }
  }
}
