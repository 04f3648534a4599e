package dev.worldstore.minestom;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.DynamicChunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;
import org.jspecify.annotations.Nullable;

/**
 * A chunk that tells its {@link Column} of every write. No event does that: batches raise none.
 * There is one class for each of Minestom's own.
 */
interface SavedChunk {
  Column column();

  /** Sets a block without telling the column. */
  void setUnseen(
      int x,
      int y,
      int z,
      Block block,
      BlockHandler.@Nullable Placement placement,
      BlockHandler.@Nullable Destroy destroy);

  /** Returns the blocks that have NBT or a handler, by Minestom's index. */
  Int2ObjectMap<Block> blockEntities();

  /** Returns those of them whose handler ticks. */
  Int2ObjectMap<Block> tickingBlocks();

  static @Nullable Column columnOf(@Nullable Chunk chunk) {
    return chunk instanceof SavedChunk saved ? saved.column() : null;
  }

  /** A chunk whose light is only what was stored. */
  final class Plain extends DynamicChunk implements SavedChunk {
    private final Column column;

    Plain(Dimension dimension, Instance instance, int chunkX, int chunkZ) {
      super(instance, chunkX, chunkZ);
      column = new Column(dimension, this, this);
    }

    @Override
    public Column column() {
      return column;
    }

    @Override
    public Int2ObjectMap<Block> blockEntities() {
      return entries;
    }

    @Override
    public Int2ObjectMap<Block> tickingBlocks() {
      return tickableMap;
    }

    @Override
    public void setUnseen(
        int x,
        int y,
        int z,
        Block block,
        BlockHandler.@Nullable Placement placement,
        BlockHandler.@Nullable Destroy destroy) {
      super.setBlock(x, y, z, block, placement, destroy);
    }

    @Override
    public void setBlock(
        int x,
        int y,
        int z,
        Block block,
        BlockHandler.@Nullable Placement placement,
        BlockHandler.@Nullable Destroy destroy) {
      column.setBlock(x, y, z, block, placement, destroy);
    }

    @Override
    public void setBiome(int x, int y, int z, RegistryKey<Biome> biome) {
      super.setBiome(x, y, z, biome);
      column.biomeSet(x, y, z, biome);
    }

    @Override
    public void reset() {
      column.reset(super::reset);
    }
  }

  /** A chunk that works out its light. */
  final class Lit extends LightingChunk implements SavedChunk {
    private final Column column;

    Lit(Dimension dimension, Instance instance, int chunkX, int chunkZ) {
      super(instance, chunkX, chunkZ);
      column = new Column(dimension, this, this);
    }

    @Override
    public Column column() {
      return column;
    }

    @Override
    public Int2ObjectMap<Block> blockEntities() {
      return entries;
    }

    @Override
    public Int2ObjectMap<Block> tickingBlocks() {
      return tickableMap;
    }

    @Override
    public void setUnseen(
        int x,
        int y,
        int z,
        Block block,
        BlockHandler.@Nullable Placement placement,
        BlockHandler.@Nullable Destroy destroy) {
      super.setBlock(x, y, z, block, placement, destroy);
    }

    @Override
    public void setBlock(
        int x,
        int y,
        int z,
        Block block,
        BlockHandler.@Nullable Placement placement,
        BlockHandler.@Nullable Destroy destroy) {
      column.setBlock(x, y, z, block, placement, destroy);
    }

    @Override
    public void setBiome(int x, int y, int z, RegistryKey<Biome> biome) {
      super.setBiome(x, y, z, biome);
      column.biomeSet(x, y, z, biome);
    }

    @Override
    public void reset() {
      column.reset(super::reset);
    }
  }
}
