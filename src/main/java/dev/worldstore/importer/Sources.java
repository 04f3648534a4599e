package dev.worldstore.importer;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Detects the format of a source. */
final class Sources {
  private static final String SQLITE_MAGIC = "SQLite format 3\0";

  private Sources() {}

  static Source open(Path path, Tally tally) throws IOException {
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    if (Files.isDirectory(path)) {
      return openFolder(path, tally);
    }
    if (Files.isRegularFile(path)) {
      if (SourceFiles.start(path).startsWith(SQLITE_MAGIC)) {
        return PyriteSource.open(path, tally);
      }
      // A region file has no signature.
      if (SourceFiles.hasExtension(path, ".mca")) {
        return new AnvilSource(AnvilLayout.ofFile(path), tally);
      }
    }
    throw unknown(path);
  }

  private static Source openFolder(Path folder, Tally tally) throws IOException {
    AnvilLayout layout = AnvilLayout.ofFolder(folder, tally);
    if (!layout.dimensions().isEmpty()) {
      return new AnvilSource(layout, tally);
    }
    List<Path> databases =
        SourceFiles.list(folder).stream()
            .filter(file -> Files.isRegularFile(file) && SourceFiles.hasExtension(file, ".db"))
            .toList();
    if (databases.size() > 1) {
      throw new WorldStoreException.UnsupportedFormat(
          folder + " holds " + databases.size() + " saves; name one, such as " + databases.get(0));
    }
    if (databases.isEmpty()) {
      throw unknown(folder);
    }
    return open(databases.get(0), tally);
  }

  private static WorldStoreException unknown(Path path) {
    return new WorldStoreException.UnsupportedFormat(
        path
            + " is in no format that can be imported: a JSON export, a Pyrite save (.db), or a Minecraft Java"
            + " Edition world folder, region folder or .mca file");
  }
}
