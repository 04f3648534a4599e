package dev.worldstore.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A source imported into a folder of its own, and the world opened. */
final class Imported implements AutoCloseable {
  final ImportReport report;
  final World world;

  Imported(Path source, Path scratch) throws IOException {
    Saves saves = Saves.in(Files.createTempDirectory(scratch, "saves"));
    report = Importer.run(source, saves, "world");
    world = saves.open("world");
  }

  /** The message of an import that must fail, and leave no world. */
  static String refusal(Path source, Path scratch) throws IOException {
    Path saves = Files.createTempDirectory(scratch, "saves");
    WorldStoreException refusal =
        assertThrows(
            WorldStoreException.class, () -> Importer.run(source, Saves.in(saves), "world"));
    assertThat(SourceFiles.list(saves)).noneMatch(Files::isDirectory);
    return refusal.getMessage();
  }

  String block(int x, int y, int z) {
    return block(0, x, y, z);
  }

  /** Empty where there is none. */
  String block(int dimension, int x, int y, int z) {
    int block = world.getBlock(dimension, x, y, z);
    return block == World.NO_BLOCK ? "" : world.blockName(block);
  }

  /** Unsigned; -1 where the chunk lacks the layer. */
  int layer(String name, int x, int y, int z) {
    return layer(world, name, x, y, z);
  }

  static int layer(World world, String name, int x, int y, int z) {
    byte[] value = new byte[1];
    Blocks blocks = world.readBlocks(Box.of(x, y, z, x, y, z));
    return blocks.copyLayerTo(name, value).isEmpty() ? value[0] & 0xff : -1;
  }

  String biome(int x, int y, int z) {
    int number = layer("biome", x, y, z) + 256 * Math.max(0, layer("biome_high", x, y, z));
    return text("biomes").lines().toList().get(number);
  }

  String text(String property) {
    return world.get(Property.ofText(property)).orElseThrow();
  }

  StoredChunk stored(int x, int y, int z) {
    return world
        .readBlocks(Box.of(x, y, z, x, y, z))
        .storedChunks()
        .get(BlockPos.of(x, y, z).chunk());
  }

  /** Every file below a folder, with its time and a hash of its bytes. */
  static Map<Path, String> fingerprint(Path folder) throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(
            file,
            Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return files;
  }

  @Override
  public void close() {
    world.close();
  }
}
