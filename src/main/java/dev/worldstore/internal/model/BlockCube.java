package dev.worldstore.internal.model;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.voxel.VoxelCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A chunk's 4,096 stored block ids, as cells or encoded; the other form is made on demand. */
public final class BlockCube {
  /** More than the noisiest cells take, so that padded rows cannot fill the heap. */
  private static final int MAX_ENCODED_BYTES = 24 << 10;

  private volatile char @Nullable [] cells;
  private volatile byte @Nullable [] encoded;
  private final int uniformBlock;

  private BlockCube(char @Nullable [] cells, byte @Nullable [] encoded) {
    this.cells = cells;
    this.encoded = encoded;
    this.uniformBlock = encoded == null ? -1 : VoxelCodec.uniformValue(encoded);
  }

  /** Takes ownership of the cells. */
  public static BlockCube of(char[] cells) {
    boolean uniform = Arrays.equals(cells, 0, Cells.COUNT - 1, cells, 1, Cells.COUNT);
    return uniform ? ofEncoded(VoxelCodec.uniformBlocks(cells[0])) : new BlockCube(cells, null);
  }

  public static BlockCube ofEncoded(byte[] encoded) {
    if (encoded.length > MAX_ENCODED_BYTES) {
      throw new WorldStoreException.Damaged(
          "A chunk's cells cannot take " + encoded.length + " bytes");
    }
    return new BlockCube(null, encoded);
  }

  /** Returns the id in every cell, or -1 if they differ. */
  public int uniformBlock() {
    return uniformBlock;
  }

  public int blockAt(int cell) {
    return uniformBlock >= 0 ? uniformBlock : cells()[cell];
  }

  /** Returns the cells, which the caller must not alter. */
  public char[] cells() {
    char[] known = cells;
    if (known == null) {
      known = VoxelCodec.decodeBlocks(encoded());
      if (uniformBlock < 0) {
        cells = known;
      }
    }
    return known;
  }

  /**
   * Returns the palette, and fills the indexes unless it is uniform. The cells are kept, as by
   * {@link #cells}, so that the writer need not decode them again for an edit.
   */
  public char[] palette(short[] indexes) {
    char[] palette = VoxelCodec.decodeIndexes(encoded(), indexes);
    if (uniformBlock < 0 && cells == null) {
      char[] known = new char[Cells.COUNT];
      for (int i = 0; i < known.length; i++) {
        known[i] = palette[indexes[i]];
      }
      cells = known;
    }
    return palette;
  }

  public byte[] encoded() {
    byte[] known = encoded;
    if (known == null) {
      known = VoxelCodec.encodeBlocks(requireNonNull(cells));
      encoded = known;
    }
    return known;
  }

  public boolean sameAs(@Nullable BlockCube other) {
    return other != null
        && uniformBlock == other.uniformBlock
        && (uniformBlock >= 0 || Arrays.equals(cells(), other.cells()));
  }

  /** Returns the memory that it holds once decoded. */
  public int weight() {
    return uniformBlock >= 0 ? 64 : 64 + 2 * Cells.COUNT;
  }
}
