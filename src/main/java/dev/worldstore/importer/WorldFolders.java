package dev.worldstore.importer;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the Minecraft world in a folder around it, such as a server's or an unpacked download. */
final class WorldFolders {
  /** The suffix of each world that Paper and Spigot keep beside the main one, and its folder. */
  static final SortedMap<String, String> BUKKIT =
      new TreeMap<>(Map.of("_nether", "DIM-1", "_the_end", "DIM1"));

  private static final int MAX_DEPTH = 4;
  private static final int MAX_FOLDERS = 10_000;

  private WorldFolders() {}

  /** Returns the folder itself, the one world that lies least deep in it, or null. */
  static @Nullable Path find(Path folder, Tally tally) throws IOException {
    List<Path> level = List.of(folder);
    for (int depth = 0; depth <= MAX_DEPTH && level.size() <= MAX_FOLDERS; depth++) {
      List<Path> worlds = new ArrayList<>();
      List<Path> next = new ArrayList<>();
      for (Path each : level) {
        List<Path> entries = Files.isReadable(each) ? SourceFiles.list(each) : List.of();
        if (entries.stream().anyMatch(WorldFolders::marksWorld)) {
          worlds.add(each);
        }
        entries.stream().filter(WorldFolders::isSearched).forEach(next::add);
      }
      if (!worlds.isEmpty()) {
        return choose(folder, worlds, tally);
      }
      level = next;
    }
    return null;
  }

  private static boolean marksWorld(Path entry) {
    String name = SourceFiles.name(entry);
    return name.equals("level.dat")
        || SourceFiles.hasExtension(entry, ".mca")
        || (Files.isDirectory(entry)
            && (name.equals("region")
                || name.equals("dimensions")
                || Dimensions.OLD_FOLDER.matcher(name).matches()));
  }

  private static boolean isSearched(Path entry) {
    String name = SourceFiles.name(entry);
    return Files.isDirectory(entry) && !name.startsWith(".") && !name.equals("__MACOSX");
  }

  private static Path choose(Path folder, List<Path> found, Tally tally) throws IOException {
    List<Path> worlds = new ArrayList<>(found);
    for (Path world : found) {
      BUKKIT.keySet().forEach(suffix -> worlds.remove(beside(world, suffix)));
    }
    List<Path> played = new ArrayList<>();
    for (Path world : worlds) {
      if (worlds.size() == 1 || isServersOwn(world)) {
        played.add(world);
      }
    }
    if (played.size() != 1) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(
              folder
                  + " holds "
                  + worlds.size()
                  + " worlds; name the folder of one, such as "
                  + worlds.get(0)));
    }
    worlds.removeAll(played);
    worlds.forEach(
        other -> tally.notRead(SourceFiles.slashed(folder, other) + "/ (another world)"));
    return played.get(0);
  }

  static Path beside(Path world, String suffix) {
    return world.resolveSibling(SourceFiles.name(world) + suffix);
  }

  private static boolean isServersOwn(Path world) throws IOException {
    Path file = world.resolveSibling("server.properties");
    if (!Files.isRegularFile(file)) {
      return false;
    }
    Properties server = new Properties();
    try {
      server.load(new StringReader(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Damaged(file + " cannot be read: " + e.getMessage(), e);
    }
    return server.getProperty("level-name", "world").strip().equals(SourceFiles.name(world));
  }
}
