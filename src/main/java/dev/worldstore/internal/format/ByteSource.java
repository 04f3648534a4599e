package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads what a {@link ByteSink} wrote, checking every length and range. */
public final class ByteSource {
  private final byte[] bytes;
  private final int end;
  private final String what;
  private int position;

  /** Reads {@code bytes}; an error names them as {@code what}. */
  public ByteSource(byte[] bytes, String what) {
    this(bytes, 0, what);
  }

  public ByteSource(byte[] bytes, int start, String what) {
    this(bytes, start, bytes.length, what);
  }

  ByteSource(byte[] bytes, int start, int end, String what) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
    this.what = what;
  }

  public int remaining() {
    return end - position;
  }

  public int u8() {
    if (position == end) {
      throw damaged("it ends early");
    }
    return bytes[position++] & 0xff;
  }

  public long unsigned() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = u8();
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw damaged("a number is too long");
  }

  /** Reads an unsigned number of at most {@code max}. */
  public int upTo(int max) {
    return within(unsigned(), 0, max);
  }

  public long signed() {
    long value = unsigned();
    return value >>> 1 ^ -(value & 1);
  }

  public int signedInt() {
    return within(signed(), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  public long fixed() {
    if (remaining() < Long.BYTES) {
      throw damaged("it ends early");
    }
    position += Long.BYTES;
    return ByteBuffer.wrap(bytes).getLong(position - Long.BYTES);
  }

  public double float64() {
    return Double.longBitsToDouble(fixed());
  }

  public byte[] sized() {
    int start = skipSized();
    return Arrays.copyOfRange(bytes, start, position);
  }

  public String text() {
    int start = skipSized();
    return new String(bytes, start, position - start, UTF_8);
  }

  /** Steps over a length and so many bytes, and returns where those start. */
  int skipSized() {
    long length = unsigned();
    int start = position;
    position += within(length, 0, remaining());
    return start;
  }

  public ChunkPos chunk() {
    return chunk(signed(), signed(), signed(), signed());
  }

  /** Returns a chunk from decoded numbers, checking their range. */
  public ChunkPos chunk(long dimension, long x, long y, long z) {
    int min = Integer.MIN_VALUE >> 4;
    int max = Integer.MAX_VALUE >> 4;
    return new ChunkPos(
        within(dimension, Integer.MIN_VALUE, Integer.MAX_VALUE),
        within(x, min, max),
        within(y, min, max),
        within(z, min, max));
  }

  public byte[] raw(int length) {
    position += within(length, 0, remaining());
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public int within(long value, int min, int max) {
    if (value < min || value > max) {
      throw damaged(value + " is not within " + min + " to " + max);
    }
    return (int) value;
  }

  public void expectEnd() {
    if (remaining() != 0) {
      throw damaged(remaining() + " bytes are left over");
    }
  }

  public WorldStoreException.Damaged damaged(String why) {
    return new WorldStoreException.Damaged(
        what + " is damaged: " + why + " (at byte " + position + ")");
  }
}
