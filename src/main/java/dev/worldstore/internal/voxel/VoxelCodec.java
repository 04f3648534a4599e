package dev.worldstore.internal.voxel;

import static dev.worldstore.internal.voxel.Rows.CELLS;

import java.util.Arrays;

/**
 * Compresses the 4,096 cells of a chunk, at index {@code x + 16 * z + 256 * y}.
 *
 * <p>Any thread may call any method; none blocks, and none keeps or changes its argument. Equal
 * arrays give equal bytes (for the noisiest chunks, within one version of Zstd), which never start
 * with 0. An array of another length is an {@link IllegalArgumentException}. There is no checksum:
 * given damaged bytes, a reading method does a bounded amount of work and either returns wrong
 * cells or throws {@link dev.worldstore.WorldStoreException.Damaged}.
 */
public final class VoxelCodec {
  /** With more changes along x than this, the model is slow and gains little. */
  private static final int MAX_MODELLED_EDGES = 2400;

  /** A longer result suggests a pattern that the model cannot see, but Zstd may. */
  private static final int GOOD_ENOUGH_BYTES = 768;

  private static final char[] NO_PALETTE = {};

  private VoxelCodec() {}

  /** Encodes a chunk of block ids. */
  public static byte[] encodeBlocks(char[] blocks) {
    requireChunk(blocks.length);
    if (Arrays.equals(blocks, 0, CELLS - 1, blocks, 1, CELLS)) {
      return uniformBlocks(blocks[0]);
    }
    IndexedBlocks indexed = IndexedBlocks.of(blocks);
    return encode(indexed.indexes, indexed.palette, Header.MODELLED_BLOCKS, Header.ZSTD_BLOCKS);
  }

  /**
   * Encodes a chunk of bytes. It suits light ({@code sun << 4 | block}) and patches of one value.
   */
  public static byte[] encodeLayer(byte[] layer) {
    requireChunk(layer.length);
    if (Arrays.equals(layer, 0, CELLS - 1, layer, 1, CELLS)) {
      return uniformLayer(layer[0]);
    }
    return encode(layer, NO_PALETTE, Header.MODELLED_LAYER, Header.ZSTD_LAYER);
  }

  /** What {@link #encodeBlocks} gives for a chunk of one block. */
  public static byte[] uniformBlocks(char block) {
    return Header.uniformBlocks(block);
  }

  /** What {@link #encodeLayer} gives for a layer of one value. */
  public static byte[] uniformLayer(byte value) {
    return new byte[] {Header.UNIFORM_LAYER, value};
  }

  /** Reverses {@link #encodeBlocks}, into a new array. */
  public static char[] decodeBlocks(byte[] encoded) {
    Header header = new Header(encoded);
    char[] palette = header.readPalette();
    if (header.method() == Header.MODELLED_BLOCKS) {
      return decodeRows(encoded, header.position(), palette).blocks(palette);
    }
    if (header.method() == Header.ZSTD_BLOCKS) {
      int size = IndexedBlocks.indexBytes(palette);
      return new IndexedBlocks(palette, ZstdFrames.decompress(encoded, header.position(), size))
          .blocks();
    }
    char[] blocks = new char[CELLS];
    Arrays.fill(blocks, palette[0]);
    return blocks;
  }

  /** Returns the palette of encoded blocks, and fills the indexes into it unless it is uniform. */
  public static char[] decodeIndexes(byte[] encoded, short[] indexes) {
    Header header = new Header(encoded);
    char[] palette = header.readPalette();
    if (header.method() == Header.MODELLED_BLOCKS) {
      byte[] cells = decodeRows(encoded, header.position(), palette).cells();
      for (int i = 0; i < CELLS; i++) {
        indexes[i] = (short) (cells[i] & 0xff);
      }
    } else if (header.method() == Header.ZSTD_BLOCKS) {
      int size = IndexedBlocks.indexBytes(palette);
      IndexedBlocks blocks =
          new IndexedBlocks(palette, ZstdFrames.decompress(encoded, header.position(), size));
      for (int i = 0; i < CELLS; i++) {
        indexes[i] = (short) blocks.indexAt(i);
      }
    }
    return palette;
  }

  /** Reverses {@link #encodeLayer}, into a new array. */
  public static byte[] decodeLayer(byte[] encoded) {
    Header header = new Header(encoded);
    return switch (header.method()) {
      case Header.MODELLED_LAYER -> decodeRows(encoded, header.position(), NO_PALETTE).cells();
      case Header.ZSTD_LAYER -> ZstdFrames.decompress(encoded, header.position(), CELLS);
      case Header.UNIFORM_LAYER -> {
        byte[] layer = new byte[CELLS];
        Arrays.fill(layer, (byte) header.readUniformValue());
        yield layer;
      }
      default -> throw header.wrongMethod("a layer");
    };
  }

  /** The one value, unsigned, of uniform blocks or of a uniform layer; else -1. Decodes nothing. */
  public static int uniformValue(byte[] encoded) {
    Header header = new Header(encoded);
    return header.method() == Header.UNIFORM_BLOCKS || header.method() == Header.UNIFORM_LAYER
        ? header.readUniformValue()
        : -1;
  }

  /** The distinct ids in encoded blocks, in order of first appearance. Decodes no cells. */
  public static char[] palette(byte[] encoded) {
    return new Header(encoded).readPalette();
  }

  /** The cell after the last of those from {@code start} on that hold the same block. */
  public static int runEnd(char[] blocks, int start) {
    // Comparing the array with itself, one cell on, takes many cells at a step.
    int same = Arrays.mismatch(blocks, start, CELLS - 1, blocks, start + 1, CELLS);
    return same < 0 ? CELLS : start + same + 1;
  }

  private static byte[] encode(byte[] cells, char[] palette, byte modelled, byte zstd) {
    Rows rows = cells.length == CELLS ? Rows.of(cells) : null;
    if (rows == null || rows.roughEdgeCount() > MAX_MODELLED_EDGES) {
      return Header.join(zstd, palette, ZstdFrames.compress(cells));
    }
    BitCoder coder = BitCoder.encoder(priors(palette));
    new NeighbourModel(coder, rows, palette.length).walk();
    byte[] answers = coder.finish();
    if (answers.length > GOOD_ENOUGH_BYTES) {
      byte[] frame = ZstdFrames.compress(cells);
      if (frame.length <= answers.length) {
        return Header.join(zstd, palette, frame);
      }
    }
    return Header.join(modelled, palette, answers);
  }

  private static Rows decodeRows(byte[] encoded, int offset, char[] palette) {
    Rows rows = new Rows();
    BitCoder coder = BitCoder.decoder(priors(palette), encoded, offset);
    new NeighbourModel(coder, rows, palette.length).walk();
    return rows;
  }

  private static char[] priors(char[] palette) {
    return palette.length == 0 ? Priors.LAYER : Priors.BLOCKS;
  }

  private static void requireChunk(int cells) {
    if (cells != CELLS) {
      throw new IllegalArgumentException("A chunk has " + CELLS + " cells, not " + cells);
    }
  }
}
