package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;
import org.jspecify.annotations.Nullable;

/**
 * What the store knows of one loaded Minestom chunk, which is a column of the world's chunks. The
 * chunk's lock guards it. A <i>cell</i> is a block's place in the column.
 */
final class Column {
  /** Where a column is. */
  record Key(int dimension, int x, int z) {
    static Key of(ChunkPos section) {
      return new Key(section.dimension(), section.x(), section.z());
    }

    static int cell(int x, int y, int z) {
      return y << 8 | (z & 15) << 4 | (x & 15);
    }

    BlockPos block(int cell) {
      return new BlockPos(dimension, x << 4 | (cell & 15), cell >> 8, z << 4 | (cell >> 4 & 15));
    }

    ChunkPos section(int y) {
      return new ChunkPos(dimension, x, y, z);
    }

    /** Returns the id of a record that belongs to the column. */
    String id() {
      return "chunk:" + dimension + ":" + x + "," + z;
    }
  }

  final Dimension dimension;
  final Chunk chunk;
  final SavedChunk saved;
  final Key key;

  /**
   * What each edited cell held before. The store has no terrain, so only this can bring it back.
   */
  final Int2ObjectMap<Block> beforeEdit = new Int2ObjectOpenHashMap<>(0);

  /** The saved names of the cells that show a stand-in. */
  final Int2ObjectMap<String> unknownBlocks = new Int2ObjectOpenHashMap<>(0);

  /** The 64 biomes of each section that has an unknown one. */
  final Int2ObjectMap<String[]> unknownBiomes = new Int2ObjectOpenHashMap<>(0);

  /** The blocks whose items the game holds as an inventory. */
  final Int2ObjectMap<Container> containers = new Int2ObjectOpenHashMap<>(0);

  /** The sections that are stored whole, counted from the lowest. */
  final BitSet stored = new BitSet();

  /** The cells that the game has written since a refresh began, if one is under way. */
  @Nullable IntSet writtenSinceRefresh;

  /** What was read for it; null until then, while only the generator writes. */
  volatile ColumnLoad.@Nullable Outcome loaded;

  Column(Dimension dimension, Chunk chunk, SavedChunk saved) {
    this.dimension = dimension;
    this.chunk = chunk;
    this.saved = saved;
    key = new Key(dimension.number, chunk.getChunkX(), chunk.getChunkZ());
  }

  void setBlock(
      int x,
      int y,
      int z,
      Block block,
      BlockHandler.@Nullable Placement placement,
      BlockHandler.@Nullable Destroy destroy) {
    if (!isLive() || !hasSection(y >> 4)) {
      saved.setUnseen(x, y, z, block, placement, destroy);
      return;
    }
    // Noted first, as a handler may set the same block again, and that must come last.
    Actor actor = Actor.of(placement, destroy);
    note(Key.cell(x, y, z), block, actor);
    if (actor.byHand()) {
      actor.run(() -> saved.setUnseen(x, y, z, block, placement, destroy));
    } else {
      saved.setUnseen(x, y, z, block, placement, destroy);
    }
  }

  boolean hasSection(int sectionY) {
    return sectionY >= chunk.getMinSection() && sectionY < chunk.getMaxSection();
  }

  /** Returns where a record that belongs to the column lies. */
  Position position() {
    return new Position(key.dimension, key.x << 4, chunk.getMinSection() << 4, key.z << 4);
  }

  private boolean isLive() {
    return loaded != null && chunk.isLoaded();
  }

  private void note(int cell, Block block, Actor actor) {
    Block before = rememberBefore(cell);
    unknownBlocks.remove(cell);
    outdateContainer(cell, block);
    if (writtenSinceRefresh != null) {
      writtenSinceRefresh.add(cell);
    }
    // In a stored section the world itself sees when an edit is put back.
    boolean asGenerated = !isStored(cell >> 12) && block.equals(before);
    dimension.saver.blocks.set(key, cell, new UnsavedBlocks.Edit(block, asGenerated, actor));
  }

  private void outdateContainer(int cell, Block next) {
    Container container = containers.get(cell);
    if (container != null) {
      boolean gone = next.id() != blockAt(cell).id();
      container.outdate(gone);
      if (gone) {
        containers.remove(cell);
      }
    }
  }

  /** Takes a block whose container has changed some slots. */
  void refill(int cell, Block block, Set<Integer> slots, Actor actor) {
    Block old = blockAt(cell);
    boolean generated = old.equals(rememberBefore(cell)) && !isStored(cell >> 12);
    if (writtenSinceRefresh != null) {
      writtenSinceRefresh.add(cell);
    }
    setData(cell, block);
    dimension.saver.blocks.refill(
        key, cell, new Refill(old, old, generated, Map.of()), block, slots, actor);
  }

  /** Changes a block's NBT without telling its handler, which would take it for a new block. */
  private void setData(int cell, Block block) {
    int index = CoordConversion.chunkBlockIndex(cell & 15, cell >> 8, cell >> 4 & 15);
    saved.blockEntities().put(index, block);
    saved.tickingBlocks().replace(index, block);
  }

  void setUnseen(int cell, Block block) {
    BlockPos at = key.block(cell);
    saved.setUnseen(at.x(), at.y(), at.z(), block, null, null);
  }

  /**
   * Lays the forks' blocks under the edits and the stored sections, and returns whether any shows.
   */
  boolean layForks() {
    boolean changed = false;
    for (Int2ObjectMap.Entry<Block> entry : dimension.forks.blocksIn(key).int2ObjectEntrySet()) {
      int cell = entry.getIntKey();
      if (isStored(cell >> 12)) {
        continue;
      }
      if (beforeEdit.containsKey(cell)) {
        beforeEdit.put(cell, entry.getValue());
      } else {
        changed |= show(cell, entry.getValue(), null);
      }
    }
    return changed;
  }

  /** Marks a cell as edited, and returns what it held before any edit. */
  Block rememberBefore(int cell) {
    Block before = beforeEdit.get(cell);
    if (before == null) {
      before = blockAt(cell);
      beforeEdit.put(cell, before);
    }
    return before;
  }

  Block blockAt(int cell) {
    return Objects.requireNonNull(chunk.getBlock(cell & 15, cell >> 8, cell >> 4 & 15));
  }

  boolean isStored(int sectionY) {
    return stored.get(sectionY - chunk.getMinSection());
  }

  /** Shows what the world holds in a cell, and returns whether that is anything new. */
  boolean show(int cell, Block block, @Nullable String unknownName) {
    if (unknownName == null) {
      unknownBlocks.remove(cell);
    } else {
      unknownBlocks.put(cell, unknownName);
    }
    Block old = blockAt(cell);
    // Only a handler's key is saved, and the game's own object must not give way to a dummy.
    boolean sameBlock =
        block.stateId() == old.stateId() && handlerKey(block).equals(handlerKey(old));
    if (sameBlock && Objects.equals(block.nbt(), old.nbt())) {
      return false;
    }
    outdateContainer(cell, block);
    if (sameBlock) {
      setData(cell, old.withNbt(block.nbt()));
      chunk.invalidate();
    } else {
      setUnseen(cell, block);
    }
    return true;
  }

  private static String handlerKey(Block block) {
    BlockHandler handler = block.handler();
    return handler == null ? "" : handler.getKey().asString();
  }

  void biomeSet(int x, int y, int z, RegistryKey<Biome> biome) {
    String[] own = unknownBiomes.get(y >> 4);
    if (own != null) {
      own[BiomeLines.cell(x, y, z)] = biome.name();
    }
    noteBiomes(y >> 4);
  }

  private void noteBiomes(int sectionY) {
    if (isLive()) {
      dimension.saver.blocks.setBiomes(key, sectionY, biomesOf(sectionY));
    }
  }

  String[] biomesOf(int sectionY) {
    return BiomeLines.namesOf(
        chunk.getSection(sectionY).biomePalette(), unknownBiomes.get(sectionY));
  }

  /** Notes that every block becomes air, and has the chunk cleared. */
  void reset(Runnable clear) {
    chunk.lockWriteLock();
    try {
      Actor actor = Actor.of(null, null);
      for (int y = chunk.getMinSection(); isLive() && y < chunk.getMaxSection(); y++) {
        int base = y << 4;
        chunk
            .getSection(y)
            .blockPalette()
            .getAllPresent((x, up, z, state) -> note(Key.cell(x, base + up, z), Block.AIR, actor));
      }
      clear.run();
      unknownBiomes.clear();
      for (int y = chunk.getMinSection(); y < chunk.getMaxSection(); y++) {
        noteBiomes(y);
      }
    } finally {
      chunk.unlockWriteLock();
    }
  }

  /** Hears that a neighbour's generator has written into the column. */
  void forked() {
    boolean changed;
    chunk.lockWriteLock();
    try {
      changed = layForks();
    } finally {
      chunk.unlockWriteLock();
    }
    if (changed) {
      chunk.sendChunk();
    }
  }

  void endContainers() {
    chunk.lockWriteLock();
    try {
      containers.values().forEach(container -> container.outdate(true));
      containers.clear();
    } finally {
      chunk.unlockWriteLock();
    }
  }
}
