package dev.worldstore;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * The blocks of a box at one revision. It is immutable and in memory, so no method touches the
 * disk, and any thread may call it. Those that give whole blocks call the {@link Terrain}.
 *
 * <p>A block is its edit, else its stored chunk's, else the terrain's, else {@link World#NO_BLOCK}.
 * Arrays cover the box exactly, in the order of {@link Box#index}. In {@code byte[]} and {@code
 * short[]} ids are unsigned; a wrong length, or an id that does not fit, throws {@link
 * WorldStoreException.Invalid}.
 */
public interface Blocks {
  /** Returns the box that was read. */
  Box box();

  /** Returns the revision that was read. */
  long revision();

  /** Returns one block of the box. */
  int getBlock(int x, int y, int z);

  /**
   * Fills the array with the blocks, -1 where there is none; returns the chunks with such cells.
   */
  List<ChunkPos> copyTo(int[] blocks);

  /** As {@link #copyTo(int[])}. */
  List<ChunkPos> copyTo(short[] blocks);

  /** As {@link #copyTo(int[])}. */
  List<ChunkPos> copyTo(byte[] blocks);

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

  /** Receives blocks; implemented by the game. */
  @FunctionalInterface
  interface Visitor {
    /** Receives one block and its position in the world. */
    void visit(int x, int y, int z, int block);
  }
}
