package dev.worldstore.importer;

import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The files that a world keeps unread for an export: maps, data packs, statistics and so on. Each
 * is cut into records, whose ids are its path, {@code #} and a number of five digits.
 */
final class KeptFiles {
  static final RecordType<byte[]> TYPE = RecordType.bytes("minecraft_file", 1);

  /** What is kept of a world's or a dimension's folder. */
  static final List<String> NAMES =
      List.of(
          "advancements",
          "data",
          "datapacks",
          "generated",
          "icon.png",
          "players/advancements",
          "players/stats",
          "resourcepacks",
          "resources.zip",
          "serverconfig",
          "stats");

  private static final int PART_BYTES = 256 << 10;
  private static final int MAX_MEBIBYTES = 1024;

  private KeptFiles() {}

  /** Keeps a folder's files, under {@code prefix}. Links are not followed. */
  static void keep(World world, Path folder, String prefix, Tally tally) throws IOException {
    for (String name : NAMES) {
      if (Files.exists(folder.resolve(name))) {
        try (Stream<Path> files = Files.walk(folder.resolve(name))) {
          for (Iterator<Path> each = files.iterator(); each.hasNext(); ) {
            Path file = each.next();
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
              String path = prefix + SourceFiles.slashed(folder, file);
              tally.attempt("files", file.toString(), () -> keepFile(world, file, path, tally));
            } else if (Files.isSymbolicLink(file)) {
              tally.notRead(file + " (a link)");
            }
          }
        }
      }
    }
  }

  private static void keepFile(World world, Path file, String path, Tally tally)
      throws IOException, Unreadable {
    if (Files.size(file) > (long) MAX_MEBIBYTES << 20) {
      throw NbtIo.tooLarge(MAX_MEBIBYTES);
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes;
      int part = 0;
      do {
        bytes = in.readNBytes(PART_BYTES);
        world.change(Source.ACTOR).put(TYPE, id(path, part++), bytes).commit();
      } while (bytes.length == PART_BYTES);
    }
    tally.imported("other_files", 1);
  }

  static String id(String path, int part) {
    return String.format(Locale.ROOT, "%s#%05d", path, part);
  }

  /** Adds a part to its file, and returns whether it was the first. Parts come in order of id. */
  static boolean restore(RawRecord part, Path root) throws IOException, Unreadable {
    String id = part.key().id();
    String path = id.substring(0, Math.max(0, id.lastIndexOf('#')));
    Path file = SourceFiles.createParents(SourceFiles.inside(root, path));
    boolean first = id.equals(id(path, 0));
    Files.write(
        file, part.bytes(), first ? StandardOpenOption.CREATE_NEW : StandardOpenOption.APPEND);
    return first;
  }
}
