package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.CELLS;

/**
 * A chunk's blocks as a palette, and an index into it for each cell: 4,096 low bytes, and then
 * 4,096 high bytes if the palette has more than 256 entries. Neither array is ever altered.
 */
public final class IndexedBlocks {
  static final int NARROW_PALETTE = 256;

  final char[] palette;
  final byte[] indexes;

  IndexedBlocks(char[] palette, byte[] indexes) {
    this.palette = palette;
    this.indexes = indexes;
  }

  /** Returns the blocks with their palette in order of appearance. */
  public static IndexedBlocks of(char[] blocks) {
    VoxelCodec.requireChunk(blocks.length);
    Indexer indexer = new Indexer(block -> block);
    for (int cell = 0; cell < CELLS; cell++) {
      indexer.set(cell, blocks[cell]);
    }
    return indexer.finish();
  }

  static int indexBytes(char[] palette) {
    return palette.length > NARROW_PALETTE ? 2 * CELLS : CELLS;
  }

  public char[] palette() {
    return palette;
  }

  /** Returns whether an index takes two bytes. */
  public boolean isWide() {
    return indexes.length > CELLS;
  }

  /** Returns the low bytes, and any high ones after them. */
  public byte[] indexes() {
    return indexes;
  }

  public int indexAt(int cell) {
    int low = indexes[cell] & 0xff;
    return isWide() ? low | ((indexes[CELLS + cell] & 0xff) << 8) : low;
  }

  public void copyIndexes(short[] target) {
    for (int cell = 0; cell < CELLS; cell++) {
      target[cell] = (short) (indexes[cell] & 0xff);
    }
    for (int cell = CELLS; cell < indexes.length; cell++) {
      target[cell - CELLS] |= (short) (indexes[cell] << 8);
    }
  }

  public char blockAt(int cell) {
    return palette[indexAt(cell)];
  }

  /** Returns every cell's block, in a new array. */
  public char[] blocks() {
    char[] blocks = new char[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
      blocks[cell] = blockAt(cell);
    }
    return blocks;
  }

  public boolean sameAs(IndexedBlocks other) {
    for (int cell = 0; cell < CELLS; cell++) {
      if (blockAt(cell) != other.blockAt(cell)) {
        return false;
      }
    }
    return true;
  }

  /** Refuses an index that the palette lacks. */
  IndexedBlocks checked() {
    for (int cell = 0; cell < CELLS; cell++) {
      if (indexAt(cell) >= palette.length) {
        throw Header.noSuchEntry(indexAt(cell), palette.length);
      }
    }
    return this;
  }
}
