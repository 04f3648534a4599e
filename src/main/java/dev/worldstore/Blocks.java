package dev.worldstore;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * The blocks of a box at one revision.
 *
 * <p>A block is its edit, else its stored chunk's, else the terrain's, else {@link World#NO_BLOCK}.
 * Arrays cover the box exactly, in the order of {@link Box#index}. In {@code byte[]} and {@code
 * short[]} ids are unsigned.
 *
 * <p><b>Threads.</b> It is immutable. Any thread may call it.
 *
 * <p><b>Blocking.</b> None: it is in memory, and outlives its world. Methods that give whole blocks
 * call the {@link Terrain} on the calling thread.
 *
 * <p><b>Failures.</b> An array of the wrong length, or an id that does not fit it, throws {@link
 * WorldStoreException.Invalid}. What the terrain or a visitor throws reaches the caller.
 */
public interface Blocks {
  /** Returns the box that was read. */
  Box box();

  /** Returns the revision that was read. */
  long revision();

  /**
   * Returns one block of the box.
   *
   * @throws WorldStoreException.Invalid if it is not in the box
   */
  int getBlock(int x, int y, int z);

  /**
   * Fills the array with the blocks, -1 where there is none; returns the chunks with such cells.
   */
  List<ChunkPos> copyTo(int[] blocks);

  /** As {@link #copyTo(int[])}. */
  List<ChunkPos> copyTo(short[] blocks);

  /** As {@link #copyTo(int[])}. */
  List<ChunkPos> copyTo(byte[] blocks);

  /**
   * Returns the blocks of one chunk as a palette, and fills 4,096 {@code indexes} into it, at
   * {@code x + 16 * z + 256 * y}. If the palette has one entry, the array is left alone. For an
   * engine that keeps palettes this is quicker than {@link #copyTo(int[])}.
   *
   * @return ids, or {@link World#NO_BLOCK}; renaming two blocks to one name makes an id come twice
   * @throws WorldStoreException.Invalid if the box does not touch the chunk
   */
  int[] palette(ChunkPos chunk, short[] indexes);

  /** Lays the edits over the game's own array, leaves its other cells, and returns their number. */
  int applyEditsTo(int[] blocks);

  /** As {@link #applyEditsTo(int[])}. */
  int applyEditsTo(short[] blocks);

  /** As {@link #applyEditsTo(int[])}. */
  int applyEditsTo(byte[] blocks);

  /** Shows the visitor each edit, a chunk at a time, and returns their number. */
  int forEachEdit(Visitor visitor);

  /** Returns the chunks of the box whose blocks are stored. */
  SortedMap<ChunkPos, StoredChunk> storedChunks();

  /** Returns the names of the layers that any chunk of the box has. */
  Set<String> layers();

  /** Copies a layer into the array; returns the chunks without it, whose cells are left alone. */
  List<ChunkPos> copyLayerTo(String layer, byte[] values);

  /**
   * Returns one chunk's layer in a new array: its 4,096 values, or one if all are equal, or none if
   * the chunk lacks the layer.
   *
   * @throws WorldStoreException.Invalid if the box does not touch the chunk
   */
  byte[] layer(ChunkPos chunk, String layer);

  /** Receives blocks, on the calling thread; implemented by the game. */
  @FunctionalInterface
  interface Visitor {
    /** Receives one block and its position in the world. */
    void visit(int x, int y, int z, int block);
  }
}
