package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.StoredChunk;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Section;
import net.minestom.server.instance.block.Block;
import org.jspecify.annotations.Nullable;

/** Writes a Minestom chunk, from any instance, as a column of stored chunks. */
final class WholeColumn {
  private final Dimension target;
  private final Chunk chunk;
  private final Column.Key key;
  private final @Nullable Column column;

  WholeColumn(Dimension target, Chunk chunk) {
    this.target = target;
    this.chunk = chunk;
    key = new Column.Key(target.number, chunk.getChunkX(), chunk.getChunkZ());
    column = SavedChunk.columnOf(chunk);
  }

  /**
   * Commits it unless the queue is full. The lock keeps a later edit from being committed first.
   */
  boolean tryCommit() {
    chunk.lockWriteLock();
    try {
      Change change = target.world.change(Actor.of(null, null).name());
      writeSections(change);
      writeBlockEntities(change);
      target.saver.versions.writeTo(change);
      if (column != null
          && column.dimension.equals(target)
          && target.forks.reachesNeighbours(key)) {
        change.put(Forks.SOURCE, key.id(), new Forks.Source(column.position()));
      }
      if (change.tryCommit().isEmpty()) {
        return false;
      }
      target.saver.versions.committed();
      if (column != null && column.dimension.equals(target)) {
        column.stored.set(0, chunk.getSections().size());
      }
      return true;
    } finally {
      chunk.unlockWriteLock();
    }
  }

  private void writeSections(Change change) {
    boolean lit = LightLayer.isCurrent(chunk.getSections());
    if (!lit) {
      // The only way to drop the light of an earlier save.
      change.removeChunks(target.boxOf(key));
    }
    int[] cells = new int[ChunkPos.VOLUME];
    for (int y = chunk.getMinSection(); y < chunk.getMaxSection(); y++) {
      Section section = chunk.getSection(y);
      ChunkPos at = key.section(y);
      SectionPalettes.copy(section.blockPalette(), target.blocks, cells);
      if (column != null) {
        for (Int2ObjectMap.Entry<String> unknown : column.unknownBlocks.int2ObjectEntrySet()) {
          if (unknown.getIntKey() >> 12 == y) {
            cells[unknown.getIntKey() & 0xfff] = target.world.blockId(unknown.getValue());
          }
        }
      }
      change.putChunks(at.box(), cells, StoredChunk.Origin.CHANGED);
      target.biomes.write(
          change,
          at,
          column != null ? column.biomesOf(y) : BiomeLines.namesOf(section.biomePalette(), null));
      if (lit) {
        LightLayer.write(change, at, section);
      }
    }
    target.biomes.writeNames(change);
  }

  private void writeBlockEntities(Change change) {
    if (column != null) {
      for (Int2ObjectMap.Entry<Block> entry : column.saved.blockEntities().int2ObjectEntrySet()) {
        var at = CoordConversion.chunkBlockIndexGetGlobal(entry.getIntKey(), key.x(), key.z());
        BlockEntities.attach(
            change,
            new BlockPos(key.dimension(), at.blockX(), at.blockY(), at.blockZ()),
            entry.getValue());
      }
      return;
    }
    // Another loader's chunk does not list them.
    for (int cell = chunk.getMinSection() << 12; cell < chunk.getMaxSection() << 12; cell++) {
      Block block =
          chunk.getBlock(cell & 15, cell >> 8, cell >> 4 & 15, Block.Getter.Condition.CACHED);
      if (block != null) {
        BlockEntities.attach(change, key.block(cell), block);
      }
    }
  }
}
