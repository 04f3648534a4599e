package dev.worldstore.importer;

import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** A Minecraft Java Edition world, or a part of one. It holds one chunk in memory at a time. */
final class AnvilSource implements Source {
  private final Path source;
  private final AnvilLayout layout;
  private final Tally tally;
  private final LevelFile level;
  private long bytesDone;
  private long bytesInAll;

  /** What is done with one slot of a region file. */
  private interface SlotReader {
    void read(RegionFile file, int slot) throws IOException, Unreadable;
  }

  AnvilSource(Path source, AnvilLayout layout, Tally tally) throws IOException {
    this.source = source;
    this.layout = layout;
    this.tally = tally;
    this.level = LevelFile.read(layout.root(), tally);
  }

  @Override
  public String format() {
    return "anvil";
  }

  @Override
  public WorldSpec spec() {
    return Source.minecraft(level.seed());
  }

  @Override
  public void copyTo(World world) throws IOException {
    for (AnvilLayout.Dimension dimension : layout.dimensions()) {
      tally.dimension(dimension.number(), dimension.name());
      for (List<Path> files : List.of(dimension.files(), dimension.entityFiles())) {
        bytesInAll += files.stream().mapToLong(Folders::bytes).sum();
      }
    }
    ColumnWriter writer = new ColumnWriter(world, tally);
    for (AnvilLayout.Dimension dimension : layout.dimensions()) {
      int number = dimension.number();
      for (Path path : dimension.files()) {
        copyRegion(
            path, "region_files", Tally.CHUNKS, (file, slot) -> writer.copy(number, file, slot));
      }
      for (Path path : dimension.entityFiles()) {
        copyRegion(
            path,
            "entity_files",
            "entity_chunks",
            (file, slot) -> {
              CompoundBinaryTag chunk = file.chunk(slot);
              writer.putEntities(
                  number,
                  AnvilChunk.entities(chunk, file, slot),
                  chunk.getInt("DataVersion"),
                  file.describe(slot));
            });
      }
    }
    Dimensions dimensions = new Dimensions(tally.dimensions());
    level.copyTo(world, dimensions, layout.isNested(), tally);
    for (Map.Entry<String, Path> folder : layout.folders().entrySet()) {
      KeptFiles.keep(world, folder.getValue(), folder.getKey(), tally);
    }
    Path whole = layout.folders().get("");
    if (whole != null) {
      copyPlayers(world, whole, dimensions);
    }
    writer.finish(source);
  }

  private void copyRegion(Path path, String files, String chunks, SlotReader reader)
      throws IOException {
    long bytes = Files.size(path);
    try (RegionFile file = RegionFile.open(path)) {
      tally.imported(file.isEmpty() ? "empty_" + files : files, 1);
      for (int i = 0; i < RegionFile.SLOTS; i++) {
        // By x and then z, as the world orders its chunks, so that its pages fill up.
        int slot = i % 32 * 32 + i / 32;
        if (file.has(slot)) {
          tally.progress(bytesDone + bytes * i / RegionFile.SLOTS, bytesInAll);
          try {
            reader.read(file, slot);
          } catch (Unreadable e) {
            tally.problem(chunks, file.describe(slot), e);
          }
        }
      }
    } catch (Unreadable e) {
      tally.problem("files", path.toString(), e);
    }
    bytesDone += bytes;
    tally.progress(bytesDone, bytesInAll);
  }

  private void copyPlayers(World world, Path root, Dimensions dimensions) throws IOException {
    for (String folder : AnvilLayout.PLAYER_FOLDERS) {
      for (Path file : SourceFiles.list(root.resolve(folder))) {
        tally.progress(bytesDone, bytesInAll);
        String id = SourceFiles.name(file).replaceFirst("\\.dat$", "");
        if (PlayerFile.ID.matcher(id).matches()) {
          tally.attempt(
              "players",
              file.toString(),
              () -> copyPlayer(world, id, NbtIo.read(file, NbtIo.GZIP), dimensions));
        } else if (!id.endsWith(".dat_old")) {
          tally.notRead(file.toString());
        }
      }
    }
    // The owner of a single-player world, who may have no file of their own.
    CompoundBinaryTag owner = level.data().getCompound("Player");
    if (!Nbt.uuid(owner).isEmpty()) {
      tally.attempt(
          "players",
          root.resolve("level.dat") + ", Player",
          () -> copyOwner(world, owner, dimensions));
    }
  }

  /** A server saves only the owner's own file, so that is the newer where the two differ. */
  private void copyOwner(World world, CompoundBinaryTag owner, Dimensions dimensions)
      throws Unreadable {
    String id = Nbt.uuid(owner);
    if (world.get(PlayerFile.TYPE, id).isEmpty()) {
      copyPlayer(world, id, owner, dimensions);
      return;
    }
    CompoundBinaryTag imported =
        new PlayerFile(
                world.get(PlayerFile.TYPE, id).orElseThrow(),
                world.get(NbtRecord.PLAYER_DATA, id).orElseThrow())
            .write(dimensions);
    if (!imported.equals(owner)) {
      tally.note("The player in level.dat differs from their own file, which is the one loaded.");
      world.change(ACTOR).put(LevelFile.TYPE, LevelFile.OWNER, NbtRecord.of(imported, 0)).commit();
    }
  }

  /** The first that is read of a player stands. */
  private void copyPlayer(World world, String id, CompoundBinaryTag tag, Dimensions dimensions)
      throws Unreadable {
    if (world.get(PlayerFile.TYPE, id).isEmpty()) {
      PlayerFile file =
          PlayerFile.read(
              tag, level.data().getInt("DataVersion", DataVersions.ASSUMED), dimensions);
      world
          .change(ACTOR)
          .put(PlayerFile.TYPE, id, file.player())
          .put(NbtRecord.PLAYER_DATA, id, file.rest())
          .commit();
      tally.imported("players", 1);
    }
  }
}
