package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.importer.NbtRecord;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.heightmap.Heightmap;

/** What the world holds for one column, read off the tick, and laid into a chunk unpublished. */
final class ColumnLoad {
  /**
   * What is left to do once the chunk is published.
   *
   * @param refreshes the dimension's count of refreshes before the read
   */
  record Outcome(long refreshes, Entities.Found entities) {}

  private final Dimension dimension;
  private final UnsavedBlocks.Copy unsaved;
  private final Area area;
  private final Set<ChunkPos> stored;
  private final CompoundBinaryTag tags;
  private final Outcome outcome;

  ColumnLoad(Dimension dimension, Column.Key key) {
    this.dimension = dimension;
    long refreshes = dimension.refreshes();
    // What the column left unsaved when it was unloaded is taken first: if it is committed before
    // the read, it is merely laid twice.
    unsaved = dimension.saver.blocks.copy(key);
    var entitiesIn = dimension.saver.entities.beforeRead();
    var unsavedTags = dimension.saver.tags.unsaved(key.id());
    area = dimension.read(key);
    stored = area.storedChunks().keySet();
    tags = unsavedTags.orElseGet(() -> SavedTags.of(area.records(SavedTags.TYPE).get(key.id())));
    outcome = new Outcome(refreshes, entitiesIn.apply(area));
  }

  /** Returns whether every section is stored. */
  boolean isWhole() {
    return stored.size() == area.box().chunkCount();
  }

  /** Returns whether the generator has something to add, here or next door. */
  boolean needsGenerator() {
    return !isWhole() || !area.records(Forks.SOURCE).isEmpty();
  }

  void layInto(Column column) {
    Chunk chunk = column.chunk;
    chunk.lockWriteLock();
    try {
      layStoredSections(column);
      layBiomes(column);
      dimension.forks.loading(column);
      column.layForks();
      dimension.saver.tags.watch(column.key.id(), chunk.tagHandler(), column.position(), tags);
      // From here on, what a block's handler does on being placed is the game's own edit.
      column.loaded = outcome;
      savedCells(column, area)
          .int2ObjectEntrySet()
          .forEach(
              cell ->
                  column.show(
                      cell.getIntKey(), cell.getValue().block(), cell.getValue().unknownName()));
      unsaved
          .edits()
          .forEach(
              (cell, edit) -> {
                column.rememberBefore(cell);
                column.show(cell, edit.block(), null);
              });
      layLight(column);
    } finally {
      chunk.unlockWriteLock();
    }
  }

  private void layStoredSections(Column column) {
    Chunk chunk = column.chunk;
    short[] indexes = new short[ChunkPos.VOLUME];
    for (ChunkPos at : stored) {
      column.stored.set(at.y() - chunk.getMinSection());
      int[] ids = area.palette(at, indexes);
      int[] states = new int[ids.length];
      for (int i = 0; i < ids.length; i++) {
        BlockNames.Shown shown = dimension.blocks.shown(ids[i]);
        states[i] = shown.block().stateId();
        String unknown = shown.unknownName();
        for (int cell = 0; unknown != null && cell < ChunkPos.VOLUME; cell++) {
          if (ids.length == 1 || indexes[cell] == i) {
            column.unknownBlocks.put(at.y() << 12 | cell, unknown);
          }
        }
      }
      SectionPalettes.load(chunk.getSection(at.y()).blockPalette(), states, indexes);
    }
    if (!stored.isEmpty() && !column.saved.blockEntities().isEmpty()) {
      forgetGeneratedEntities(column);
    }
  }

  /** Drops the generator's block entities in stored sections, and the heights that they fixed. */
  private static void forgetGeneratedEntities(Column column) {
    Chunk chunk = column.chunk;
    for (int index : column.saved.blockEntities().keySet().toIntArray()) {
      var at =
          CoordConversion.chunkBlockIndexGetGlobal(index, chunk.getChunkX(), chunk.getChunkZ());
      if (column.isStored(at.blockY() >> 4)) {
        Block plain = chunk.getBlock(at, Block.Getter.Condition.TYPE);
        column.saved.setUnseen(at.blockX(), at.blockY(), at.blockZ(), plain, null, null);
      }
    }
    int top = Heightmap.getHighestBlockSection(chunk);
    for (int i = 0; i < 256; i++) {
      chunk.motionBlockingHeightmap().refresh(i & 15, i >> 4, top);
      chunk.worldSurfaceHeightmap().refresh(i & 15, i >> 4, top);
    }
  }

  private void layBiomes(Column column) {
    Chunk chunk = column.chunk;
    for (int y = chunk.getMinSection(); y < chunk.getMaxSection(); y++) {
      String[] biomes = unsaved.biomes().get(y);
      if (biomes == null) {
        biomes = dimension.biomes.read(area, column.key.section(y));
      }
      if (!dimension.biomes.show(biomes, chunk.getSection(y).biomePalette())) {
        String[] all = new String[BiomeLines.CELLS];
        Arrays.fill(all, biomes[0]);
        System.arraycopy(biomes, 0, all, 0, biomes.length);
        column.unknownBiomes.put(y, all);
      }
    }
  }

  /** Stored light knows nothing of edits, so a chunk that can do better works it out again. */
  private void layLight(Column column) {
    Chunk chunk = column.chunk;
    boolean relights = chunk instanceof LightingChunk;
    boolean usable = !stored.isEmpty() && (!relights || (isWhole() && column.beforeEdit.isEmpty()));
    LightLayer light = new LightLayer();
    for (int y = chunk.getMinSection(); y < chunk.getMaxSection(); y++) {
      Section section = chunk.getSection(y);
      if (!(usable && light.load(area, column.key.section(y), section)) && relights) {
        section.invalidate();
      }
    }
  }

  /** Returns the cells that have an edit or a block entity, and marks the former as edited. */
  static Int2ObjectMap<BlockNames.Shown> savedCells(Column column, Area area) {
    BlockNames names = column.dimension.blocks;
    Int2ObjectMap<BlockNames.Shown> cells = new Int2ObjectOpenHashMap<>();
    area.forEachEdit(
        (x, y, z, id) -> {
          column.rememberBefore(Column.Key.cell(x, y, z));
          cells.put(Column.Key.cell(x, y, z), names.shown(id));
        });
    for (Map.Entry<BlockPos, NbtRecord> entity : area.attached(BlockEntities.TYPE).entrySet()) {
      BlockPos at = entity.getKey();
      int cell = Column.Key.cell(at.x(), at.y(), at.z());
      BlockNames.Shown bare =
          cells.containsKey(cell) ? cells.get(cell) : unedited(column, area, cell);
      Block block =
          BlockEntities.apply(bare.block().withHandler(null).withNbt(null), entity.getValue());
      cells.put(cell, new BlockNames.Shown(block, bare.unknownName()));
    }
    return cells;
  }

  /** Returns what a cell with no edit holds. */
  static BlockNames.Shown unedited(Column column, Area area, int cell) {
    Block before = column.beforeEdit.get(cell);
    if (before == null) {
      return new BlockNames.Shown(column.blockAt(cell), column.unknownBlocks.get(cell));
    }
    BlockPos at = column.key.block(cell);
    return column.isStored(at.y() >> 4)
        ? column.dimension.blocks.shown(area.getBlock(at.x(), at.y(), at.z()))
        : new BlockNames.Shown(before, null);
  }
}
