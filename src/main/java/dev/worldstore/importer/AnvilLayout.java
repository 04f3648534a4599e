package dev.worldstore.importer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a Minecraft world keeps what is to be imported.
 *
 * @param root the world's folder, where its level.dat would be, if the source lies in one
 */
record AnvilLayout(@Nullable Path root, List<Dimension> dimensions) {
  private static final String REGION = "region";
  private static final String DIMENSIONS = "dimensions";
  private static final String OVERWORLD = "minecraft:overworld";
  private static final Map<String, Integer> NUMBERS =
      Map.of(OVERWORLD, 0, "minecraft:the_nether", -1, "minecraft:the_end", 1);
  private static final Map<String, String> OLD_FOLDERS =
      Map.of("DIM-1", "minecraft:the_nether", "DIM1", "minecraft:the_end");
  private static final Pattern OLD_FOLDER = Pattern.compile("DIM-?\\d+");
  private static final Set<String> NOT_WORTH_NAMING =
      Set.of(REGION, DIMENSIONS, "level.dat", "level.dat_old", "session.lock");
  private static final int FIRST_CUSTOM_NUMBER = 2;

  /** How many folders deep a dimension may lie in {@code dimensions}. */
  private static final int MAX_DEPTH = 6;

  /** A dimension and its region files. */
  record Dimension(int number, String name, List<Path> files) {}

  /** The world and the dimension that a folder of region files belongs to. */
  private record Place(@Nullable Path root, String dimension) {}

  static AnvilLayout ofFile(Path file) {
    return single(locate(file.resolveSibling(".")), List.of(file));
  }

  /** Takes a world's, a dimension's or a region folder; any other has no dimensions. */
  static AnvilLayout ofFolder(Path folder, Tally tally) throws IOException {
    if (SourceFiles.list(folder).stream()
        .anyMatch(file -> SourceFiles.hasExtension(file, ".mca"))) {
      return single(locate(folder), regionFiles(folder, tally));
    }
    SortedMap<String, Path> folders = new TreeMap<>();
    findNamed(folder.resolve(DIMENSIONS), "", 0, folders);
    Place own = locate(folder.resolve(REGION));
    addOld(own.dimension(), folder, folders, tally);
    for (Path entry : SourceFiles.list(folder)) {
      String name = SourceFiles.name(entry);
      if (OLD_FOLDER.matcher(name).matches()) {
        addOld(OLD_FOLDERS.getOrDefault(name, name), entry, folders, tally);
      }
    }
    List<Dimension> dimensions = new ArrayList<>();
    int nextCustom = FIRST_CUSTOM_NUMBER;
    for (Map.Entry<String, Path> entry : folders.entrySet()) {
      Integer known = NUMBERS.get(entry.getKey());
      List<Path> files = regionFiles(entry.getValue().resolve(REGION), tally);
      dimensions.add(new Dimension(known == null ? nextCustom++ : known, entry.getKey(), files));
      nameOthers(folder, entry.getValue(), folders, tally);
    }
    if (!dimensions.isEmpty()) {
      nameOthers(folder, folder, folders, tally);
    }
    dimensions.sort(Comparator.comparingInt(Dimension::number));
    return new AnvilLayout(own.root(), dimensions);
  }

  /** The number of the dimension with this name, or else the overworld's. */
  int numberOf(String name) {
    return dimensions.stream()
        .filter(dimension -> dimension.name().equals(name))
        .mapToInt(Dimension::number)
        .findAny()
        .orElse(NUMBERS.getOrDefault(name, 0));
  }

  private static AnvilLayout single(Place place, List<Path> files) {
    int number = NUMBERS.getOrDefault(place.dimension(), FIRST_CUSTOM_NUMBER);
    return new AnvilLayout(place.root(), List.of(new Dimension(number, place.dimension(), files)));
  }

  private static Place locate(Path regionFolder) {
    Path folder = regionFolder.toAbsolutePath().normalize();
    Path owner = folder.getParent();
    if (owner == null || !SourceFiles.name(folder).equals(REGION)) {
      return new Place(folder, OVERWORLD);
    }
    if (Files.exists(owner.resolve("level.dat"))) {
      return new Place(owner, OVERWORLD);
    }
    String name = SourceFiles.name(owner);
    if (OLD_FOLDER.matcher(name).matches()) {
      return new Place(owner.getParent(), OLD_FOLDERS.getOrDefault(name, name));
    }
    // Below dimensions/ come a namespace and a path of one name or more.
    Path above = owner.getParent();
    for (int depth = 2; above != null && depth <= MAX_DEPTH; depth++) {
      Path next = above.getParent();
      if (next != null && SourceFiles.name(next).equals(DIMENSIONS)) {
        return new Place(next.getParent(), SourceFiles.name(above) + ":" + slashed(above, owner));
      }
      above = next;
    }
    return new Place(owner, OVERWORLD);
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
      tally.notRead(regions + " (" + name + " is also under " + DIMENSIONS + "/)");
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

  private static void nameOthers(Path source, Path folder, Map<String, Path> read, Tally tally)
      throws IOException {
    for (Path entry : SourceFiles.list(folder)) {
      if (!NOT_WORTH_NAMING.contains(SourceFiles.name(entry))
          && read.values().stream().noneMatch(dimension -> dimension.startsWith(entry))) {
        tally.notRead(slashed(source, entry) + (Files.isDirectory(entry) ? "/" : ""));
      }
    }
  }

  private static String slashed(Path base, Path path) {
    return base.relativize(path).toString().replace(base.getFileSystem().getSeparator(), "/");
  }
}
