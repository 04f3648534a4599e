package dev.worldstore.internal.format;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.format.voxel.IndexedBlocks;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A chunk's 4,096 stored block ids, indexed or encoded; the other form is made on demand. */
public final class BlockCube {
  /** More than the noisiest cells take, so that padded rows cannot fill the heap. */
  private static final int MAX_ENCODED_BYTES = 24 << 10;

  // At least one form is always set. Writers set encoded before they clear indexed, and readers
  // read indexed first.
  private volatile @Nullable IndexedBlocks indexed;
  private volatile byte @Nullable [] encoded;
  private final int uniformBlock;

  /** The size of the palette if an index takes two bytes, else 0. */
  private final int widePalette;

  private BlockCube(@Nullable IndexedBlocks indexed, byte @Nullable [] encoded) {
    this.indexed = indexed;
    this.encoded = encoded;
    this.uniformBlock = encoded == null ? -1 : VoxelCodec.uniformBlock(encoded);
    this.widePalette =
        indexed == null
            ? VoxelCodec.widePalette(requireNonNull(encoded))
            : indexed.isWide() ? indexed.palette().length : 0;
  }

  public static BlockCube of(char[] cells) {
    return of(IndexedBlocks.of(cells));
  }

  /** Takes blocks that an indexer made. */
  public static BlockCube of(IndexedBlocks blocks) {
    return blocks.palette().length == 1
        ? ofEncoded(VoxelCodec.encodeBlocks(blocks))
        : new BlockCube(blocks, null);
  }

  public static BlockCube ofEncoded(byte[] encoded) {
    VoxelCodec.requireAtMost(MAX_ENCODED_BYTES, encoded);
    return new BlockCube(null, encoded);
  }

  /** Returns the id in every cell, or -1 if they differ. */
  public int uniformBlock() {
    return uniformBlock;
  }

  public int blockAt(int cell) {
    return uniformBlock >= 0 ? uniformBlock : indexed().blockAt(cell);
  }

  /** Returns the cells, in a new array. */
  public char[] cells() {
    return indexed().blocks();
  }

  /** Returns the blocks, and keeps them, so that an edit need not decode them again. */
  public IndexedBlocks indexed() {
    IndexedBlocks known = indexed;
    if (known == null) {
      known = VoxelCodec.decodeIndexed(requireNonNull(encoded));
      if (uniformBlock < 0) {
        indexed = known;
      }
    }
    return known;
  }

  /**
   * Decodes the cells straight to the caller's ids, which is faster than a look-up for each.
   * Returns false, and fills nothing, unless the ids fit in bytes and the encoding allows it.
   */
  public boolean tryDecodeAs(IntUnaryOperator toOwn, byte[] cells) {
    byte[] known = encoded;
    return known != null && VoxelCodec.decodeAs(known, toOwn, cells);
  }

  public byte[] encoded() {
    IndexedBlocks blocks = indexed;
    byte[] known = encoded;
    if (known == null) {
      known = VoxelCodec.encodeBlocks(requireNonNull(blocks));
      encoded = known;
    }
    return known;
  }

  /** Frees the indexes, since most saved chunks are not looked at again. */
  public void keepOnlyEncoded() {
    encoded();
    indexed = null;
  }

  public boolean sameAs(@Nullable BlockCube other) {
    return other != null
        && uniformBlock == other.uniformBlock
        && (uniformBlock >= 0 || indexed().sameAs(other.indexed()));
  }

  /** Returns about the most memory that it holds: its palette and indexes, plain and encoded. */
  public int weight() {
    if (widePalette > 0) {
      return 128 + 4 * Cells.COUNT + 5 * widePalette;
    }
    return uniformBlock >= 0 ? 64 : 64 + 2 * Cells.COUNT;
  }
}
