package dev.worldstore.importer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a Minecraft world keeps what is to be imported.
 *
 * @param root the world's folder, where its level.dat would be, if the source lies in one
 * @param folders the folders with files to keep, by their path in an export
 */
record AnvilLayout(
    @Nullable Path root, List<Dimension> dimensions, SortedMap<String, Path> folders) {
  static final List<String> PLAYER_FOLDERS = List.of("players/data", "playerdata");

  private static final String REGION = "region";
  private static final String ENTITIES = "entities";
  private static final String DIMENSIONS = "dimensions";
  private static final Map<String, String> OLD_FOLDERS =
      Map.of("DIM-1", Dimensions.NETHER, "DIM1", Dimensions.END);
  private static final Set<String> NOT_WORTH_NAMING =
      Set.of(
          REGION,
          ENTITIES,
          DIMENSIONS,
          "level.dat",
          "level.dat_old",
          "session.lock",
          "playerdata",
          "players");
  private static final int FIRST_CUSTOM_NUMBER = 2;

  /** How many folders deep a dimension may lie in {@code dimensions}. */
  private static final int MAX_DEPTH = 6;

  /** A dimension, and its region files of chunks and of entities. */
  record Dimension(int number, String name, List<Path> files, List<Path> entityFiles) {}

  /** The world and the dimension that a folder of region files belongs to. */
  private record Place(@Nullable Path root, String dimension) {}

  static AnvilLayout ofFile(Path file) {
    return single(file.resolveSibling("."), List.of(file));
  }

  /** Takes a world's, a dimension's or a region folder. */
  static AnvilLayout ofFolder(Path given, Tally tally) throws IOException {
    if (!Files.isDirectory(given.resolve(REGION))
        && SourceFiles.list(given).stream()
            .anyMatch(file -> SourceFiles.hasExtension(file, ".mca"))) {
      return single(given, regionFiles(given, tally));
    }
    Path folder = given.toAbsolutePath().normalize();
    Place own = locate(folder.resolve(REGION));
    String within = own.root() == null ? "" : SourceFiles.slashed(own.root(), folder);
    SortedMap<String, Path> kept =
        new TreeMap<>(Map.of(within.isEmpty() ? "" : within + "/", folder));
    SortedMap<String, Path> found = new TreeMap<>();
    findNamed(folder.resolve(DIMENSIONS), "", 0, found);
    found.values().forEach(each -> kept.put(SourceFiles.slashed(folder, each) + "/", each));
    addOld(own.dimension(), given, found, tally);
    // A Bukkit server plays the dimensions beside its world, so they come before those inside.
    List<Path> old = new ArrayList<>();
    WorldFolders.BUKKIT.forEach(
        (suffix, name) -> old.add(WorldFolders.beside(folder, suffix).resolve(name)));
    old.addAll(SourceFiles.list(given));
    for (Path entry : old) {
      String name = SourceFiles.name(entry);
      if (Dimensions.OLD_FOLDER.matcher(name).matches() && Files.isDirectory(entry)) {
        addOld(OLD_FOLDERS.getOrDefault(name, name), entry, found, tally);
        kept.putIfAbsent(name + "/", entry.toAbsolutePath().normalize());
      }
    }
    List<Dimension> dimensions = new ArrayList<>();
    int nextCustom = FIRST_CUSTOM_NUMBER;
    for (Map.Entry<String, Path> entry : found.entrySet()) {
      Integer known = Dimensions.NUMBERS.get(entry.getKey());
      dimensions.add(
          new Dimension(
              known == null ? nextCustom++ : known,
              entry.getKey(),
              regionFiles(entry.getValue().resolve(REGION), tally),
              regionFiles(entry.getValue().resolve(ENTITIES), tally)));
    }
    dimensions.sort(Comparator.comparingInt(Dimension::number));
    for (Path each : kept.values()) {
      nameOthers(folder, each, kept.values(), tally);
    }
    return new AnvilLayout(own.root(), dimensions, kept);
  }

  /** Whether even the overworld lies in {@code dimensions}, as from 26.1 on. */
  boolean isNested() {
    return root != null && Files.isDirectory(root.resolve("dimensions/minecraft/overworld/region"));
  }

  private static AnvilLayout single(Path regionFolder, List<Path> files) {
    Place place = locate(regionFolder);
    Path folder = regionFolder.toAbsolutePath().normalize();
    List<Path> entityFiles =
        files.stream()
            .map(file -> folder.resolveSibling(ENTITIES).resolve(SourceFiles.name(file)))
            .filter(file -> SourceFiles.name(folder).equals(REGION) && Files.exists(file))
            .toList();
    int number = Dimensions.NUMBERS.getOrDefault(place.dimension(), FIRST_CUSTOM_NUMBER);
    return new AnvilLayout(
        place.root(),
        List.of(new Dimension(number, place.dimension(), files, entityFiles)),
        new TreeMap<>());
  }

  private static Place locate(Path regionFolder) {
    Path folder = regionFolder.toAbsolutePath().normalize();
    Path owner = folder.getParent();
    if (owner == null || !SourceFiles.name(folder).equals(REGION)) {
      return new Place(folder, Dimensions.OVERWORLD);
    }
    if (Files.exists(owner.resolve("level.dat"))) {
      return new Place(owner, Dimensions.OVERWORLD);
    }
    String name = SourceFiles.name(owner);
    if (Dimensions.OLD_FOLDER.matcher(name).matches()) {
      return new Place(owner.getParent(), OLD_FOLDERS.getOrDefault(name, name));
    }
    // Below dimensions/ come a namespace and a path of one name or more.
    Path above = owner.getParent();
    for (int depth = 2; above != null && depth <= MAX_DEPTH; depth++) {
      Path next = above.getParent();
      if (next != null && SourceFiles.name(next).equals(DIMENSIONS)) {
        return new Place(
            next.getParent(), SourceFiles.name(above) + ":" + SourceFiles.slashed(above, owner));
      }
      above = next;
    }
    return new Place(owner, Dimensions.OVERWORLD);
  }

  private static void findNamed(Path folder, String name, int depth, Map<String, Path> found)
      throws IOException {
    if (depth >= 2 && Files.isDirectory(folder.resolve(REGION))) {
      found.put(name, folder);
    }
    if (depth < MAX_DEPTH) {
      String prefix = depth == 0 ? "" : name + (depth == 1 ? ":" : "/");
      for (Path entry : SourceFiles.list(folder)) {
        findNamed(entry, prefix + SourceFiles.name(entry), depth + 1, found);
      }
    }
  }

  /** A world that was moved to the newer layout may still have the older folders. */
  private static void addOld(String name, Path folder, Map<String, Path> found, Tally tally) {
    Path regions = folder.resolve(REGION);
    if (Files.isDirectory(regions) && found.putIfAbsent(name, folder) != null) {
      tally.notRead(regions + " (" + name + " is also under " + found.get(name) + ")");
    }
  }

  private static List<Path> regionFiles(Path folder, Tally tally) throws IOException {
    List<Path> files = new ArrayList<>();
    List<Path> renamed = new ArrayList<>();
    for (Path file : SourceFiles.list(folder)) {
      if (SourceFiles.hasExtension(file, ".mca")) {
        (RegionFile.hasRegionName(file) ? files : renamed).add(file);
      } else if (SourceFiles.hasExtension(file, ".mcr")
          && !Files.exists(file.resolveSibling(SourceFiles.name(file).replace(".mcr", ".mca")))) {
        tally.problem(
            "files", file.toString(), new Unreadable("too_old", "it is from before Minecraft 1.2"));
      } else if (!SourceFiles.hasExtension(file, ".mcc")) {
        tally.notRead(file.toString());
      }
    }
    if (files.isEmpty()) {
      return renamed;
    }
    // Beside real region files these are copies, whose chunks would replace newer ones.
    renamed.forEach(file -> tally.notRead(file.toString()));
    return files;
  }

  private static void nameOthers(Path source, Path folder, Collection<Path> read, Tally tally)
      throws IOException {
    for (Path entry : SourceFiles.list(folder)) {
      String name = SourceFiles.name(entry);
      boolean isRead =
          NOT_WORTH_NAMING.contains(name)
              || KeptFiles.NAMES.contains(name)
              || read.stream().anyMatch(dimension -> dimension.startsWith(entry));
      if (!isRead) {
        tally.notRead(SourceFiles.slashed(source, entry) + (Files.isDirectory(entry) ? "/" : ""));
      }
    }
  }
}
