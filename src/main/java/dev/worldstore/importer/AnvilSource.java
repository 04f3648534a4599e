package dev.worldstore.importer;

import dev.worldstore.Change;
import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/** A Minecraft Java Edition world, or a part of one. It holds one chunk in memory at a time. */
final class AnvilSource implements Source {
  private static final Property<String> DIMENSIONS = Property.ofText("dimensions");

  private final AnvilLayout layout;
  private final Tally tally;
  private final LevelFile level;
  private long bytesDone;
  private long bytesInAll;

  AnvilSource(AnvilLayout layout, Tally tally) throws IOException {
    this.layout = layout;
    this.tally = tally;
    this.level = new LevelFile(layout.root(), tally);
  }

  @Override
  public String format() {
    return "anvil";
  }

  @Override
  public WorldSpec spec() {
    return WorldSpec.of(level.seed(), "minecraft", 1);
  }

  @Override
  public void copyTo(World world) throws IOException {
    for (AnvilLayout.Dimension dimension : layout.dimensions()) {
      for (Path file : dimension.files()) {
        bytesInAll += Files.size(file);
      }
    }
    ColumnWriter writer = new ColumnWriter(world, tally);
    StringJoiner names = new StringJoiner("\n");
    for (AnvilLayout.Dimension dimension : layout.dimensions()) {
      tally.dimension(dimension.number(), dimension.name());
      names.add(dimension.number() + " " + dimension.name());
      for (Path file : dimension.files()) {
        copyRegion(file, dimension.number(), writer);
      }
    }
    tally.refuseTotalLoss();
    Change change = world.change(ACTOR).set(DIMENSIONS, names.toString());
    level.copyTo(change, layout, tally);
    writer.finish(change);
    change.commit();
    world.care().compaction().run();
  }

  private void copyRegion(Path path, int dimension, ColumnWriter writer) throws IOException {
    long bytes = Files.size(path);
    try (RegionFile file = RegionFile.open(path)) {
      tally.imported(file.isEmpty() ? "empty_region_files" : "region_files", 1);
      for (int i = 0; i < RegionFile.SLOTS; i++) {
        // By x and then z, as the world orders its chunks, so that its pages fill up.
        int slot = i % 32 * 32 + i / 32;
        if (file.has(slot)) {
          tally.progress(bytesDone + bytes * i / RegionFile.SLOTS, bytesInAll);
          copyChunk(file, slot, dimension, writer);
        }
      }
    } catch (Unreadable e) {
      tally.problem("files", path.toString(), e);
    }
    bytesDone += bytes;
    tally.progress(bytesDone, bytesInAll);
  }

  private void copyChunk(RegionFile file, int slot, int dimension, ColumnWriter writer)
      throws IOException {
    try {
      writer.copy(dimension, file, slot);
    } catch (Unreadable e) {
      tally.problem(Tally.CHUNKS, file.describe(slot), e);
    }
  }
}
