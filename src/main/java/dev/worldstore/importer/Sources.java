package dev.worldstore.importer;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Detects the format of a source. */
final class Sources {
  private static final String SQLITE_MAGIC = "SQLite format 3\0";

  private static final String ZIP_MAGIC = "PK\3\4";
  private static final String GZIP_MAGIC = "\u001f\u008b";
  private static final List<String> SINGLE_FILES = List.of(".polar", ".schem", ".schematic");

  private Sources() {}

  static Source open(Path path, Tally tally) throws IOException {
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    Path found = Files.isDirectory(path) ? find(path, false, tally) : path;
    return isZip(found) ? ZippedSource.open(found, tally) : openFound(found, tally);
  }

  /** Opens what a zip file held. Each further zip file would multiply the limit on its size. */
  static Source openUnpacked(Path folder, Tally tally) throws IOException {
    Path found = find(folder, true, tally);
    if (isZip(found)) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(found + " is a zip file inside a zip file; unpack the outer one first"));
    }
    return openFound(found, tally);
  }

  private static boolean isZip(Path path) throws IOException {
    return Files.isRegularFile(path) && SourceFiles.start(path).startsWith(ZIP_MAGIC);
  }

  /**
   * Returns the folder of the Minecraft world in a folder, or else the one save that lies least
   * deep in it. A zip file gives way to a save beside it, and to any save if the folder was one
   * itself.
   */
  private static Path find(Path folder, boolean unpacked, Tally tally) throws IOException {
    Path world = WorldFolders.find(folder, tally);
    if (world != null) {
      return world;
    }
    SortedMap<Integer, List<Path>> byRank = new TreeMap<>();
    for (FolderLevel level = FolderLevel.top(folder); level != null; level = level.below()) {
      int rank = 2 * level.depth();
      int zipRank = unpacked ? Integer.MAX_VALUE : rank + 1;
      for (Path each : level.folders()) {
        for (Path file : FolderLevel.entries(each)) {
          boolean zip = SourceFiles.hasExtension(file, ".zip");
          if (Files.isRegularFile(file) && (zip || isSave(file))) {
            byRank.computeIfAbsent(zip ? zipRank : rank, unused -> new ArrayList<>()).add(file);
          }
        }
      }
    }
    if (byRank.isEmpty()) {
      throw unknown(folder, tally);
    }
    List<Path> saves = byRank.values().iterator().next();
    if (saves.size() > 1) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(
              folder + " holds " + saves.size() + " saves; name one, such as " + saves.get(0)));
    }
    byRank.values().stream()
        .flatMap(List::stream)
        .skip(1)
        .forEach(other -> tally.notRead(SourceFiles.slashed(folder, other) + " (another save)"));
    return saves.get(0);
  }

  /** Not every .db file is a database: Windows leaves a Thumbs.db beside pictures. */
  private static boolean isSave(Path file) throws IOException {
    return SourceFiles.hasExtension(file, ".db")
        ? Files.isReadable(file) && SourceFiles.start(file).startsWith(SQLITE_MAGIC)
        : SINGLE_FILES.stream().anyMatch(end -> SourceFiles.hasExtension(file, end));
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
