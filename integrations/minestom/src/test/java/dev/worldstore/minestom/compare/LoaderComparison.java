package dev.worldstore.minestom.compare;

import dev.worldstore.ChunkPos;
import dev.worldstore.World;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.minestom.InstanceStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.anvil.AnvilLoader;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.light.Light;
import net.minestom.server.instance.palette.Palette;

/**
 * Fails unless an imported world loads as it does through Minestom's own AnvilLoader, and unless
 * that loads the same again from the world's export.
 */
final class LoaderComparison {
  private long blocks;
  private long entities;
  private long litSections;

  public static void main(String[] args) throws IOException {
    try (Sample sample = new Sample(Path.of(args[0]));
        World world = sample.saves.open(Sample.SLOT)) {
      Set<Sample.At> imported = new HashSet<>();
      for (ChunkPos chunk : world.storedChunks(null, 1_000_000)) {
        imported.add(new Sample.At(chunk.x(), chunk.z()));
      }
      if (imported.isEmpty() || !imported.equals(Set.copyOf(sample.finished))) {
        throw new AssertionError(
            sample.finished.size()
                + " chunks are finished, but "
                + imported.size()
                + " were imported");
      }
      InstanceContainer theirs = Sample.newInstance();
      theirs.setChunkLoader(new AnvilLoader(sample.anvil, Sample.OVERWORLD));
      InstanceContainer ours = Sample.newInstance();
      try (InstanceStore unused = InstanceStore.attach(world, ours)) {
        List<Chunk> expected = sample.loadAll(theirs);
        compareAll("imported", expected, sample.loadAll(ours));
        compareAll("exported", expected, sample.loadAll(exported(sample)));
      }
    }
  }

  private static InstanceContainer exported(Sample sample) throws IOException {
    Path folder = sample.scratch.resolve("exported");
    AnvilExporter.run(sample.saves, Sample.SLOT, folder);
    // This Minestom looks for the overworld where Minecraft 26.1 keeps it.
    Path overworld = Files.createDirectories(folder.resolve("dimensions/minecraft/overworld"));
    Files.move(folder.resolve("region"), overworld.resolve("region"));
    InstanceContainer instance = Sample.newInstance();
    instance.setChunkLoader(new AnvilLoader(folder, Sample.OVERWORLD));
    return instance;
  }

  private static void compareAll(String what, List<Chunk> expected, List<Chunk> actual) {
    LoaderComparison comparison = new LoaderComparison();
    for (int i = 0; i < expected.size(); i++) {
      comparison.compare(expected.get(i), actual.get(i));
    }
    System.out.printf(
        "The %s world is equal in %,d chunks: %,d blocks, %,d block entities, all biomes, %,d sections' sky light.%n",
        what, expected.size(), comparison.blocks, comparison.entities, comparison.litSections);
  }

  private void compare(Chunk expected, Chunk actual) {
    for (int sectionY = expected.getMinSection(); sectionY < expected.getMaxSection(); sectionY++) {
      Section theirs = expected.getSection(sectionY);
      Section ours = actual.getSection(sectionY);
      // Where the file has no sky light, the import works it out and AnvilLoader leaves it dark.
      boolean hasSky = theirs.skyLight().array().length > 0;
      litSections += hasSky ? 1 : 0;
      int y = sectionY;
      sameLight(theirs.blockLight(), ours.blockLight(), actual, y);
      if (hasSky) {
        sameLight(theirs.skyLight(), ours.skyLight(), actual, y);
      }
      samePalette(theirs.biomePalette(), ours.biomePalette(), actual, y);
      samePalette(theirs.blockPalette(), ours.blockPalette(), actual, y);
      blocks += ChunkPos.VOLUME;
      theirs
          .blockPalette()
          .getAllPresent(
              (x, up, z, state) -> {
                if (Block.fromStateId(state).registry().isBlockEntity()) {
                  Block block = expected.getBlock(x, y << 4 | up, z);
                  same(block, actual.getBlock(x, y << 4 | up, z), actual, x | z << 4 | up << 8, y);
                  entities += block.handler() != null ? 1 : 0;
                }
              });
    }
  }

  private static void samePalette(Palette expected, Palette actual, Chunk chunk, int section) {
    expected.getAll(
        (x, y, z, value) -> {
          if (actual.get(x, y, z) != value) {
            same(value, actual.get(x, y, z), chunk, x | z << 4 | y << 8, section);
          }
        });
  }

  /** An array that is too short stands for darkness. */
  private static void sameLight(Light expected, Light actual, Chunk chunk, int section) {
    byte[] theirs = Arrays.copyOf(expected.array(), ChunkPos.VOLUME / 2);
    byte[] ours = Arrays.copyOf(actual.array(), ChunkPos.VOLUME / 2);
    int at = Arrays.mismatch(theirs, ours);
    if (at >= 0) {
      same(theirs[at], ours[at], chunk, 2 * at, section);
    }
  }

  private static void same(Object expected, Object actual, Chunk chunk, int cell, int section) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(
          "%s, section %s, cell %s: AnvilLoader has %s, worldstore %s"
              .formatted(chunk, section, cell, expected, actual));
    }
  }
}
