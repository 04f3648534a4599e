package dev.worldstore.importer;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Detects the format of a source. */
final class Sources {
  private static final String SQLITE_MAGIC = "SQLite format 3\0";

  private static final String ZIP_MAGIC = "PK\3\4";
  private static final String GZIP_MAGIC = "\u001f\u008b";
  private static final List<String> SINGLE_FILES = List.of(".db", ".polar", ".schem", ".schematic");

  private Sources() {}

  static Source open(Path path, Tally tally) throws IOException {
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    Path found = Files.isDirectory(path) ? find(path, tally) : path;
    return isZip(found) ? ZippedSource.open(found, tally) : openFound(found, tally);
  }

  /** Opens what a zip file held. Each further zip file would multiply the limit on its size. */
  static Source openUnpacked(Path folder, Tally tally) throws IOException {
    Path found = find(folder, tally);
    if (isZip(found)) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(found + " is a zip file inside a zip file; unpack the outer one first"));
    }
    return openFound(found, tally);
  }

  private static boolean isZip(Path path) throws IOException {
    return Files.isRegularFile(path) && SourceFiles.start(path).startsWith(ZIP_MAGIC);
  }

  /** Returns the folder of the Minecraft world in a folder, or else the file of its one save. */
  private static Path find(Path folder, Tally tally) throws IOException {
    Path world = WorldFolders.find(folder, tally);
    if (world != null) {
      return world;
    }
    // File managers leave hidden files everywhere.
    List<Path> entries =
        SourceFiles.list(folder).stream()
            .filter(entry -> !SourceFiles.name(entry).startsWith("."))
            .toList();
    List<Path> saves = files(entries, SINGLE_FILES);
    saves = saves.isEmpty() ? files(entries, List.of(".zip")) : saves;
    if (saves.size() > 1) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(
              folder + " holds " + saves.size() + " saves; name one, such as " + saves.get(0)));
    }
    if (saves.size() == 1) {
      return saves.get(0);
    }
    if (entries.size() == 1 && Files.isDirectory(entries.get(0), LinkOption.NOFOLLOW_LINKS)) {
      return find(entries.get(0), tally);
    }
    throw unknown(folder, tally);
  }

  private static List<Path> files(List<Path> entries, List<String> extensions) {
    return entries.stream()
        .filter(file -> extensions.stream().anyMatch(end -> SourceFiles.hasExtension(file, end)))
        .filter(Files::isRegularFile)
        .toList();
  }

  private static Source openFound(Path path, Tally tally) throws IOException {
    return Files.isDirectory(path)
        ? new AnvilSource(path, AnvilLayout.ofFolder(path, tally), tally)
        : openFile(path, tally);
  }

  private static Source openFile(Path file, Tally tally) throws IOException {
    String start = Files.isRegularFile(file) ? SourceFiles.start(file) : "";
    if (start.startsWith(SQLITE_MAGIC)) {
      return PyriteSource.open(file, tally);
    } else if (SourceFiles.hasExtension(file, ".mca")) {
      // A region file has no signature.
      return new AnvilSource(file, AnvilLayout.ofFile(file), tally);
    } else if (start.startsWith(PolarSource.MAGIC)) {
      return new PolarSource(file, tally);
    } else if (start.startsWith(GZIP_MAGIC) && !SourceFiles.hasExtension(file, "gz")) {
      return new SchematicSource(file, tally);
    }
    throw unknown(file, tally);
  }

  private static WorldStoreException unknown(Path path, Tally tally) {
    return new WorldStoreException.UnsupportedFormat(
        tally.named(path.toString())
            + " is in no format that can be imported: a JSON export, a Pyrite save (.db), a Polar"
            + " world, a Sponge schematic, or a Minecraft Java Edition world as a folder, a zip"
            + " file or an .mca file");
  }
}
