package dev.worldstore.importer;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the Minecraft world in a folder around it, such as a server's or an unpacked download. */
final class WorldFolders {
  /** The suffix of each world that Paper and Spigot keep beside the main one, and its folder. */
  static final SortedMap<String, String> BUKKIT =
      new TreeMap<>(Map.of("_nether", "DIM-1", "_the_end", "DIM1"));

  private static final String PROPERTIES = "server.properties";

  private WorldFolders() {}

  /**
   * Returns the folder itself, the world that a server in it plays, the one world that lies least
   * deep in it, or null.
   */
  static @Nullable Path find(Path folder, Tally tally) throws IOException {
    Set<Path> worlds = new LinkedHashSet<>();
    List<Path> played = new ArrayList<>();
    for (FolderLevel level = FolderLevel.top(folder); level != null; level = level.below()) {
      for (Path each : level.folders()) {
        if (isWorld(each)) {
          worlds.add(each);
        } else if (Files.isRegularFile(each.resolve(PROPERTIES))) {
          playedBy(each, tally).ifPresent(played::add);
        }
      }
      if (!worlds.isEmpty()) {
        break;
      }
    }
    for (Path world : played) {
      worlds.add(world);
      for (Path other :
          FolderLevel.entries(Objects.requireNonNullElse(world.getParent(), folder))) {
        if (isWorld(other)) {
          worlds.add(other);
        }
      }
    }
    return worlds.isEmpty() ? null : choose(folder, worlds, played, tally);
  }

  private static boolean isWorld(Path folder) throws IOException {
    return FolderLevel.entries(folder).stream().anyMatch(WorldFolders::marksWorld);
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

  private static Path choose(Path folder, Set<Path> found, List<Path> played, Tally tally) {
    List<Path> worlds = new ArrayList<>(found);
    for (Path world : found) {
      BUKKIT.keySet().forEach(suffix -> worlds.remove(beside(world, suffix)));
    }
    List<Path> choices = played.isEmpty() ? worlds : played;
    if (choices.size() != 1) {
      throw new WorldStoreException.UnsupportedFormat(
          tally.named(
              folder
                  + " holds "
                  + worlds.size()
                  + " worlds; name the folder of one, such as "
                  + choices.get(0)));
    }
    Path chosen = choices.get(0);
    worlds.remove(chosen);
    worlds.forEach(
        other -> tally.notRead(SourceFiles.slashed(folder, other) + "/ (another world)"));
    return chosen;
  }

  static Path beside(Path world, String suffix) {
    return world.resolveSibling(SourceFiles.name(world) + suffix);
  }

  /** Returns the world that a server's settings name, if it is there. */
  private static Optional<Path> playedBy(Path server, Tally tally) throws IOException {
    Path file = server.resolve(PROPERTIES);
    Properties settings = new Properties();
    try {
      settings.load(new StringReader(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Damaged(file + " cannot be read: " + e.getMessage(), e);
    }
    String name = settings.getProperty("level-name", "world").strip();
    String names = tally.named(file + " names the world '" + name + "'");
    Path world;
    try {
      Path absolute = SourceFiles.inside(server, name.replace('\\', '/'));
      world = server.resolve(server.toAbsolutePath().normalize().relativize(absolute));
    } catch (Unreadable e) {
      throw new WorldStoreException.UnsupportedFormat(
          names + ", which is not inside the server's folder; name the world's own folder");
    }
    if (!isWorld(world)) {
      // A map's download may bring settings that were never used with it.
      tally.note(names + ", which is not there.");
      return Optional.empty();
    }
    return Optional.of(world);
  }
}
