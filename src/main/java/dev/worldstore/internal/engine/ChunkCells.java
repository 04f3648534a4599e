package dev.worldstore.internal.engine;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.voxel.Indexer;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.format.voxel.Words;

/** Where the cells that a chunk shares with a box lie in an array that covers the box. */
public final class ChunkCells {
  private static final int ROW = ChunkPos.SIZE;
  private static final int PLANE = ROW * ROW;

  interface RowAction {
    void copy(int index, int fromCell, int toCell);
  }

  private final ChunkPos chunk;
  private final int first;
  private final int last;
  private final int start;
  private final int rowStep;
  private final int planeStep;

  /** Whether the box is no larger than a chunk. */
  private final boolean alone;

  public ChunkCells(Box box, ChunkPos chunk) {
    this.chunk = chunk;
    first = Cells.firstIn(box, chunk);
    last = Cells.lastIn(box, chunk);
    start = box.index(Cells.x(chunk, first), Cells.y(chunk, first), Cells.z(chunk, first));
    rowStep = box.maxX() - box.minX() + 1;
    planeStep = rowStep * (box.maxZ() - box.minZ() + 1);
    alone = box.volume() <= Cells.COUNT;
  }

  /** Shows the action each shared row. */
  void forEachRow(RowAction action) {
    int width = (last & 15) - (first & 15) + 1;
    for (int y = first & 0xf00, plane = start; y <= last; y += PLANE, plane += planeStep) {
      for (int z = first & 0xf0, index = plane; z <= (last & 0xf0); z += ROW, index += rowStep) {
        int cell = y | z | (first & 15);
        action.copy(index, cell, cell + width);
      }
    }
  }

  /** Copies the shared part of a chunk's cells into the box's array. */
  void write(byte[] cells, byte[] target) {
    if (last - first < Cells.COUNT - 1) {
      forEachRow((index, from, to) -> System.arraycopy(cells, from, target, index, to - from));
      return;
    }
    for (int y = 0; y < ROW; y++) {
      for (int z = 0, index = start + y * planeStep; z < ROW; z++, index += rowStep) {
        Words.copyRow(cells, y * PLANE + z * ROW, target, index);
      }
    }
  }

  /** Reads a layer of a chunk that is wholly in the box. */
  public LayerCube readLayer(byte[] source) {
    if (alone) {
      return LayerCube.copyOf(source);
    }
    byte[] cells = new byte[Cells.COUNT];
    for (int y = 0; y < ROW; y++) {
      for (int z = 0, index = start + y * planeStep; z < ROW; z++, index += rowStep) {
        Words.copyRow(source, index, cells, y * PLANE + z * ROW);
      }
    }
    return LayerCube.of(cells);
  }

  /** Reads the game ids of a chunk that is wholly in the box. */
  public BlockCube readBlocks(IdArray source, BlockTable table) {
    if (alone && source.isUniform()) {
      int[] row = new int[ROW];
      source.readRow(0, row, 0);
      return BlockCube.ofEncoded(VoxelCodec.uniformBlocks(stored(table, row[0])));
    }
    Indexer indexer = new Indexer(id -> stored(table, id));
    int[] plane = new int[PLANE];
    for (int y = 0; y < ROW; y++) {
      int index = start + y * planeStep;
      if (y > 0 && repeatsPlaneBelow(source, index)) {
        indexer.repeatPlane(y * PLANE);
      } else {
        for (int z = 0; z < ROW; z++) {
          source.readRow(index + z * rowStep, plane, z * ROW);
        }
        indexer.set(y * PLANE, plane);
      }
    }
    return BlockCube.of(indexer.finish());
  }

  private boolean repeatsPlaneBelow(IdArray source, int first) {
    for (int z = 0, index = first; z < ROW; z++, index += rowStep) {
      if (!source.sameRows(index, index - planeStep)) {
        return false;
      }
    }
    return true;
  }

  private char stored(BlockTable table, int id) {
    int stored = table.toStored(id);
    if (stored == 0) {
      throw new WorldStoreException.Invalid(
          "A stored chunk has a block in every cell, but " + chunk + " has NO_BLOCK");
    }
    return (char) stored;
  }
}
