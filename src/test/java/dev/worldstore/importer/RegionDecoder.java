package dev.worldstore.importer;

import dev.worldstore.World;
import dev.worldstore.fuzz.Decoder;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** Minecraft's chunks on their way into a world: a whole region file, or one chunk's plain NBT. */
public final class RegionDecoder implements Decoder {
  private final Path file;
  private final boolean wholeFile;
  private final World world;

  public RegionDecoder(Path scratch, boolean wholeFile) {
    this.wholeFile = wholeFile;
    file = scratch.resolve("r.0.0.mca");
    world = Worlds.open(scratch.resolve("imported"));
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    long[] padded = Chunks.pack(4096, 4, true, cell -> cell % 3);
    CompoundBinaryTag modern =
        Chunks.modern(0, 0, Chunks.section(0, Chunks.palette(3), padded))
            .put("block_entities", Chunks.list(Chunks.blockEntity(1, 2, 3)));
    CompoundBinaryTag classic =
        Chunks.classic(
            Chunks.V1_13, 0, 0, new int[256], Chunks.classicSection(0, Chunks.palette(3), padded));
    if (!wholeFile) {
      return List.of(
          NbtIo.write(modern), NbtIo.write(classic), NbtIo.write(Chunks.of(0, 0, "stone")));
    }
    List<byte[]> files = new ArrayList<>();
    for (int compression = Region.GZIP; compression <= Region.LZ4; compression++) {
      byte[] stored = Region.compress(NbtIo.write(modern), compression);
      files.add(Files.readAllBytes(new Region().add(0, 0, compression, stored).write(file)));
    }
    return files;
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    if (wholeFile) {
      Files.write(file, input);
    } else {
      new Region().add(0, 0, Region.NONE, input).write(file);
    }
    ColumnWriter writer = new ColumnWriter(world, new Tally(new Importer.Listener() {}));
    try (RegionFile region = RegionFile.open(file)) {
      for (int slot = 0; slot < RegionFile.SLOTS; slot++) {
        if (region.has(slot)) {
          writer.copy(0, region, slot);
        }
      }
      return true;
    } catch (Unreadable refused) {
      return false;
    }
  }

  @Override
  public void close() {
    world.close();
  }
}
