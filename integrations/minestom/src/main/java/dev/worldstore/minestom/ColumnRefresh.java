package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.CoordConversion;
import net.minestom.server.instance.Chunk;
import net.minestom.server.network.packet.server.play.BlockChangePacket;

/**
 * Makes a loaded chunk show the world's edits again, as after a rollback. It reads off the tick and
 * writes on it, and leaves alone the cells that the game has written since it began.
 */
final class ColumnRefresh {
  private static final int MAX_BLOCK_PACKETS = 64;

  private final Column column;
  private final IntSet newer;
  private final boolean replacesAnother;

  private ColumnRefresh(Column column) {
    this.column = column;
    column.chunk.lockWriteLock();
    try {
      newer = new IntOpenHashSet(column.dimension.saver.blocks.copy(column.key).edits().keySet());
      replacesAnother = column.writtenSinceRefresh != null;
      column.writtenSinceRefresh = newer;
    } finally {
      column.chunk.unlockWriteLock();
    }
  }

  static void start(Column column) {
    Dimension dimension = column.dimension;
    ColumnRefresh refresh = new ColumnRefresh(column);
    var unused =
        dimension
            .world
            .readAsync(world -> world.readArea(dimension.boxOf(column.key)))
            .thenAcceptAsync(refresh::finish, dimension.instance.scheduler())
            .exceptionally(
                failure -> {
                  MinecraftServer.getExceptionManager().handleException(failure);
                  return null;
                });
  }

  /** Shows at once an area that was read since the game's last commit. */
  static void show(Column column, Area area) {
    ColumnRefresh refresh = new ColumnRefresh(column);
    refresh.finish(area);
    if (refresh.replacesAnother) {
      // That one may have been for a later rollback.
      start(column);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each refresh is known by its own set.
  private void finish(Area area) {
    Chunk chunk = column.chunk;
    IntList changed = new IntArrayList();
    boolean entities = false;
    chunk.lockWriteLock();
    try {
      if (column.writtenSinceRefresh != newer || !chunk.isLoaded()) {
        return;
      }
      markStoredBlockEntities();
      Int2ObjectMap<BlockNames.Shown> cells = ColumnLoad.savedCells(column, area);
      for (int cell : column.beforeEdit.keySet().toIntArray()) {
        if (!cells.containsKey(cell) && !newer.contains(cell)) {
          cells.put(cell, ColumnLoad.unedited(column, area, cell));
        }
      }
      for (Int2ObjectMap.Entry<BlockNames.Shown> entry : cells.int2ObjectEntrySet()) {
        int cell = entry.getIntKey();
        BlockNames.Shown shown = entry.getValue();
        if (!newer.contains(cell) && column.show(cell, shown.block(), shown.unknownName())) {
          changed.add(cell);
          entities |= shown.block().registry().isBlockEntity();
        }
      }
      column.writtenSinceRefresh = null;
      send(changed, entities);
    } finally {
      chunk.unlockWriteLock();
    }
  }

  /** In a stored section, a block's NBT comes from a record alone, which may be gone. */
  private void markStoredBlockEntities() {
    for (int index : column.saved.blockEntities().keySet()) {
      var at = CoordConversion.chunkBlockIndexGetGlobal(index, column.key.x(), column.key.z());
      if (column.isStored(at.blockY() >> 4)) {
        column.rememberBefore(Column.Key.cell(at.blockX(), at.blockY(), at.blockZ()));
      }
    }
  }

  private void send(IntList cells, boolean entities) {
    Chunk chunk = column.chunk;
    if (entities || cells.size() > MAX_BLOCK_PACKETS) {
      chunk.getViewers().forEach(chunk::sendChunk);
      return;
    }
    for (int cell : cells) {
      BlockPos at = column.key.block(cell);
      chunk.sendPacketToViewers(
          new BlockChangePacket(new BlockVec(at.x(), at.y(), at.z()), column.blockAt(cell)));
    }
  }
}
