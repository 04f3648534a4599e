package dev.worldstore.internal.format;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.voxel.IndexedBlocks;
import dev.worldstore.internal.format.voxel.Words;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The terms of the content hash and the chain hash. They are part of the format.
 *
 * <p>The content hash is a sum, so a write updates it without a scan. A block's term is a product
 * of its chunk's, its cell's and its name's, so a run of any length costs one multiplication. These
 * hashes find accidents, not forgeries.
 */
public final class Digests {
  private static final long GOLDEN = 0x9e3779b97f4a7c15L;
  private static final long[] CELL = new long[Cells.COUNT];
  private static final long[] CELLS_BEFORE = new long[Cells.COUNT + 1];
  private static final long[] ONE_MORE = LongStream.rangeClosed(1, 256).toArray();

  static {
    for (int i = 0; i < Cells.COUNT; i++) {
      CELL[i] = mix(GOLDEN * (i + 1));
      CELLS_BEFORE[i + 1] = CELLS_BEFORE[i] + CELL[i];
    }
  }

  private Digests() {}

  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  /** Returns a hash of both values, in which their order counts. */
  public static long combine(long hash, long value) {
    return mix((hash + GOLDEN) * 0xd6e8feb86659fd93L + value);
  }

  public static long text(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = Long.rotateLeft((hash ^ text.charAt(i)) * GOLDEN, 29);
    }
    return combine(hash, 1);
  }

  /** Returns {@link #text} of a range of ASCII bytes. */
  static long ascii(byte[] text, int start, int end) {
    long hash = (long) end - start;
    for (int i = start; i < end; i++) {
      hash = Long.rotateLeft((hash ^ text[i]) * GOLDEN, 29);
    }
    return combine(hash, 1);
  }

  public static long bytes(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    long hash = bytes.length;
    while (buffer.remaining() >= Long.BYTES) {
      hash = combine(hash, buffer.getLong());
    }
    while (buffer.hasRemaining()) {
      hash = combine(hash, buffer.get());
    }
    return combine(hash, 2);
  }

  /** Returns the hash of a number's bytes, as {@link java.math.BigInteger#toByteArray} has them. */
  static long integer(long value) {
    int length = (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8 + 1;
    if (length == Long.BYTES) {
      return combine(combine(length, value), 2);
    }
    long hash = length;
    for (int shift = 8 * (length - 1); shift >= 0; shift -= 8) {
      hash = combine(hash, (byte) (value >> shift));
    }
    return combine(hash, 2);
  }

  /** Returns what the terms of a chunk's edits are multiplied by. */
  public static long editFactor(ChunkPos chunk) {
    return factor(chunk, 1);
  }

  /** Returns the sum of the terms of a run of cells. */
  public static long cells(int cell, int length) {
    return CELLS_BEFORE[cell + length] - CELLS_BEFORE[cell];
  }

  /** Returns the term of a stored chunk's blocks, given the hash of each stored id's name. */
  public static long blocks(ChunkPos chunk, @Nullable BlockCube cube, IntToLongFunction nameHash) {
    if (cube == null) {
      return 0;
    }
    if (cube.uniformBlock() >= 0) {
      return factor(chunk, 2) * cells(0, Cells.COUNT) * nameHash.applyAsLong(cube.uniformBlock());
    }
    IndexedBlocks blocks = cube.indexed();
    char[] palette = blocks.palette();
    long[] hashes = new long[palette.length];
    for (int i = 0; i < palette.length; i++) {
      hashes[i] = nameHash.applyAsLong(palette[i]);
    }
    long sum = 0;
    if (blocks.isWide()) {
      for (int i = 0; i < Cells.COUNT; i++) {
        sum += CELL[i] * hashes[blocks.indexAt(i)];
      }
    } else {
      sum = sum(blocks.indexes(), hashes);
    }
    return factor(chunk, 2) * sum;
  }

  /** Returns the term of one layer of a stored chunk. */
  public static long layer(ChunkPos chunk, String name, @Nullable LayerCube cube) {
    if (cube == null) {
      return 0;
    }
    long sum =
        cube.uniformValue() >= 0
            ? cells(0, Cells.COUNT) * (cube.uniformValue() + 1)
            : sum(cube.cells(), ONE_MORE);
    return factor(chunk, text(name)) * sum;
  }

  /** Adds up each cell's term times its value's, with one multiplication for each run. */
  private static long sum(byte[] values, long[] terms) {
    long last = terms[values[0] & 0xff];
    long sum = 0;
    for (int start = 0; start < Cells.COUNT; start += Long.SIZE) {
      for (long rest = Words.runStarts(values, start); rest != 0; rest &= rest - 1) {
        int cell = start + Long.numberOfTrailingZeros(rest);
        long term = terms[values[cell] & 0xff];
        sum += CELLS_BEFORE[cell] * (last - term);
        last = term;
      }
    }
    return sum + CELLS_BEFORE[Cells.COUNT] * last;
  }

  /** Returns the term of an operation, which counts in its place in the log. */
  public static long operation(long index, Effect.Operation operation) {
    long hash = combine(combine(3, index), operation.code());
    for (double parameter : operation.parameters()) {
      hash = combine(hash, Double.doubleToLongBits(parameter));
    }
    return hash;
  }

  /** Returns what a write of metadata adds to its change's link in the chain. */
  public static long meta(Effect.Meta meta) {
    return combine(text(meta.key()), meta.value() == null ? 0 : text(meta.value()));
  }

  /** Returns what saving or deleting a save point adds to its change's link in the chain. */
  public static long point(Effect.OnPoint write) {
    return combine(text(write.name()), write instanceof Effect.SavePoint ? 1 : 2);
  }

  /**
   * Returns the chain hash after a change, given what it added to the content hash and metadata.
   */
  public static long chain(long previous, long time, long actorHash, long effects) {
    // The previous hash enters last, so the CPU can work on several changes at once.
    return combine(previous, combine(combine(time, actorHash), effects));
  }

  public static String hex(long hash) {
    return HexFormat.of().toHexDigits(hash);
  }

  private static long factor(ChunkPos chunk, long kind) {
    long hash = combine(kind, (long) chunk.dimension() << 32 | (chunk.y() & 0xffffffffL));
    return combine(hash, (long) chunk.x() << 32 | (chunk.z() & 0xffffffffL)) | 1;
  }
}
