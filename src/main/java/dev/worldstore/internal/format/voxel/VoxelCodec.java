package dev.worldstore.internal.format.voxel;

import static dev.worldstore.internal.format.voxel.Rows.CELLS;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Compresses the 4,096 cells of a chunk, at index {@code x + 16 * z + 256 * y}.
 *
 * <p>Any thread may call any method; none blocks, and none keeps its argument. Equal arrays give
 * equal bytes (for the noisiest chunks, within one version of Zstd), which never start with 0. An
 * array of another length is an {@link IllegalArgumentException}. There is no checksum: given
 * damaged bytes, a reading method does a bounded amount of work and either returns wrong cells or
 * throws {@link dev.worldstore.WorldStoreException.Damaged}.
 */
public final class VoxelCodec {
  /** With more changes along x than this, rows and the model are slow and gain little. */
  private static final int MAX_EDGES = 2400;

  /** A longer result suggests a pattern that neighbours do not show, but Zstd may find. */
  private static final int GOOD_ENOUGH_BYTES = 768;

  private static final char[] NO_PALETTE = {};
  private static final byte[] NO_LABELS = {};

  private VoxelCodec() {}

  /** Encodes blocks that an {@link Indexer} made. */
  public static byte[] encodeBlocks(IndexedBlocks blocks) {
    return blocks.palette.length == 1
        ? uniformBlocks(blocks.palette[0])
        : encode(blocks.indexes, blocks.palette, Header.ROW_BLOCKS, Header.ZSTD_BLOCKS);
  }

  /**
   * Encodes a chunk of bytes. It suits light ({@code sun << 4 | block}) and patches of one value.
   */
  public static byte[] encodeLayer(byte[] layer) {
    requireChunk(layer.length);
    if (Arrays.equals(layer, 0, CELLS - 1, layer, 1, CELLS)) {
      return uniformLayer(layer[0]);
    }
    return encode(layer, NO_PALETTE, Header.ROW_LAYER, Header.ZSTD_LAYER);
  }

  /**
   * Returns encoded blocks or an encoded layer in fewer bytes, which take several times as long to
   * decode; or the argument, if the model gains nothing.
   */
  public static byte[] dense(byte[] encoded) {
    byte method = new Header(encoded).method();
    byte[] modelled = encoded;
    if (method == Header.ROW_LAYER || method == Header.ZSTD_LAYER) {
      modelled = model(decodeLayer(encoded), NO_PALETTE, Header.MODELLED_LAYER, encoded);
    } else if (method == Header.ROW_BLOCKS || method == Header.ZSTD_BLOCKS) {
      IndexedBlocks blocks = decodeIndexed(encoded);
      modelled = model(blocks.indexes, blocks.palette, Header.MODELLED_BLOCKS, encoded);
    }
    return modelled.length < encoded.length ? modelled : encoded;
  }

  /** What {@link #encodeBlocks} gives for a chunk of one block. */
  public static byte[] uniformBlocks(char block) {
    return Header.uniformBlocks(block);
  }

  /** What {@link #encodeLayer} gives for a layer of one value. */
  public static byte[] uniformLayer(byte value) {
    return new byte[] {Header.UNIFORM_LAYER, value};
  }

  /** Reverses {@link #encodeBlocks}. */
  public static IndexedBlocks decodeIndexed(byte[] encoded) {
    Header header = new Header(encoded);
    char[] palette = header.readPalette();
    int start = header.position();
    if (header.method() == Header.ZSTD_BLOCKS) {
      int size = IndexedBlocks.indexBytes(palette);
      return new IndexedBlocks(palette, ZstdFrames.decompress(encoded, start, size)).checked();
    }
    if (header.method() == Header.MODELLED_BLOCKS) {
      return new IndexedBlocks(palette, unmodel(encoded, start, palette));
    }
    byte[] indexes = new byte[CELLS];
    if (header.method() == Header.ROW_BLOCKS) {
      byte[] labels = new byte[palette.length];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = (byte) i;
      }
      new RowDecoder(encoded, start, labels, indexes).decode();
    }
    return new IndexedBlocks(palette, indexes);
  }

  /**
   * Decodes blocks straight to the caller's own ids, if the method and the ids allow: each must fit
   * a byte, and no two be alike.
   *
   * @return false if nothing was decoded
   */
  public static boolean decodeAs(byte[] encoded, IntUnaryOperator toOwn, byte[] cells) {
    Header header = new Header(encoded);
    if (header.method() != Header.ROW_BLOCKS && header.method() != Header.UNIFORM_BLOCKS) {
      return false;
    }
    char[] palette = header.readPalette();
    byte[] labels = new byte[palette.length];
    long[] taken = new long[4];
    for (int i = 0; i < labels.length; i++) {
      int id = toOwn.applyAsInt(palette[i]);
      if (id >>> 8 != 0 || (taken[id >> 6] & (1L << id)) != 0) {
        return false;
      }
      taken[id >> 6] |= 1L << id;
      labels[i] = (byte) id;
    }
    if (labels.length == 1) {
      Arrays.fill(cells, labels[0]);
    } else {
      new RowDecoder(encoded, header.position(), labels, cells).decode();
    }
    return true;
  }

  /** Reverses {@link #encodeLayer}, into a new array. */
  public static byte[] decodeLayer(byte[] encoded) {
    return decodeLayer(encoded, new byte[CELLS]);
  }

  /** Reverses {@link #encodeLayer}, and returns {@code spare} or a new array. */
  public static byte[] decodeLayer(byte[] encoded, byte[] spare) {
    Header header = new Header(encoded);
    return switch (header.method()) {
      case Header.ROW_LAYER -> {
        new RowDecoder(encoded, header.position(), NO_LABELS, spare).decode();
        yield spare;
      }
      case Header.MODELLED_LAYER -> unmodel(encoded, header.position(), NO_PALETTE);
      case Header.ZSTD_LAYER -> ZstdFrames.decompress(encoded, header.position(), CELLS);
      case Header.UNIFORM_LAYER -> {
        Arrays.fill(spare, (byte) header.readUniformValue());
        yield spare;
      }
      default -> throw header.wrongMethod("a layer");
    };
  }

  /** The one id of uniform blocks; else -1. Decodes nothing. */
  public static int uniformBlock(byte[] encoded) {
    return new Header(encoded).uniformValueIf(Header.UNIFORM_BLOCKS);
  }

  /** The one value, unsigned, of a uniform layer; else -1. Decodes nothing. */
  public static int uniformValue(byte[] encoded) {
    return new Header(encoded).uniformValueIf(Header.UNIFORM_LAYER);
  }

  /** The distinct ids in encoded blocks, in order of first appearance. Decodes no cells. */
  public static char[] palette(byte[] encoded) {
    return new Header(encoded).readPalette();
  }

  /** The size of the palette of encoded blocks if an index takes two bytes, else 0. */
  public static int widePalette(byte[] encoded) {
    int size = new Header(encoded).method() == Header.ZSTD_BLOCKS ? palette(encoded).length : 0;
    return size > IndexedBlocks.NARROW_PALETTE ? size : 0;
  }

  /** Refuses a longer encoding as damaged. */
  public static void requireAtMost(int bytes, byte[] encoded) {
    if (encoded.length > bytes) {
      throw Header.damaged("its cells cannot take " + encoded.length + " bytes");
    }
  }

  private static byte[] encode(byte[] cells, char[] palette, byte rows, byte zstd) {
    if (isNoisy(cells)) {
      return Header.join(zstd, palette, ZstdFrames.compress(cells));
    }
    byte[] body = new RowEncoder(cells, palette.length).encode();
    if (body.length > GOOD_ENOUGH_BYTES) {
      byte[] frame = ZstdFrames.compress(cells);
      if (frame.length <= body.length) {
        return Header.join(zstd, palette, frame);
      }
    }
    return Header.join(rows, palette, body);
  }

  private static byte[] model(byte[] cells, char[] palette, byte method, byte[] ifNoisy) {
    if (isNoisy(cells)) {
      return ifNoisy;
    }
    BitCoder coder = BitCoder.encoder(priors(palette));
    new NeighbourModel(coder, Rows.of(cells), palette.length).walk();
    return Header.join(method, palette, coder.finish());
  }

  private static byte[] unmodel(byte[] encoded, int offset, char[] palette) {
    Rows rows = new Rows();
    BitCoder coder = BitCoder.decoder(priors(palette), encoded, offset);
    new NeighbourModel(coder, rows, palette.length).walk();
    return rows.cells();
  }

  private static boolean isNoisy(byte[] cells) {
    return cells.length > CELLS || Words.roughEdgeCount(cells) > MAX_EDGES;
  }

  private static char[] priors(char[] palette) {
    return palette.length == 0 ? Priors.LAYER : Priors.BLOCKS;
  }

  static void requireChunk(int cells) {
    if (cells != CELLS) {
      throw new IllegalArgumentException("A chunk has " + CELLS + " cells, not " + cells);
    }
  }
}
