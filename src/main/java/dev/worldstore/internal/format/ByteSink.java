package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.ChunkPos;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing array of bytes, written in the format's primitive forms. */
public final class ByteSink {
  private static final int MOST_BYTES = 10;

  private byte[] bytes;
  private int size;

  public ByteSink() {
    this(64);
  }

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** Empties it, and keeps its room. */
  public ByteSink clear() {
    size = 0;
    return this;
  }

  public ByteSink u8(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  /** Writes seven bits a byte, the lowest first; a set top bit means that more follow. */
  public ByteSink unsigned(long value) {
    reserve(MOST_BYTES);
    byte[] to = bytes;
    int end = size;
    long rest = value;
    for (; rest >>> 14 != 0; rest >>>= 7) {
      to[end++] = (byte) (rest | 0x80);
    }
    // A column's numbers take one byte or two at random, so a branch would often be mispredicted.
    int more = (0x7f - (int) rest) >>> 31;
    to[end] = (byte) (rest | more << 7);
    to[end + 1] = (byte) (rest >>> 7);
    size = end + 1 + more;
    return this;
  }

  /** Writes 0, -1, 1, -2 as the unsigned 0, 1, 2, 3, and so on. */
  public ByteSink signed(long value) {
    return unsigned(value << 1 ^ value >> 63);
  }

  /** Writes eight bytes, the highest first. */
  public ByteSink fixed(long value) {
    reserve(Long.BYTES);
    ByteBuffer.wrap(bytes).putLong(size, value);
    size += Long.BYTES;
    return this;
  }

  public ByteSink float64(double value) {
    return fixed(Double.doubleToRawLongBits(value));
  }

  /** Writes the length, then the bytes. */
  public ByteSink sized(byte[] value) {
    return unsigned(value.length).raw(value);
  }

  public ByteSink text(String value) {
    return sized(value.getBytes(UTF_8));
  }

  public ByteSink chunk(ChunkPos chunk) {
    return signed(chunk.dimension()).signed(chunk.x()).signed(chunk.y()).signed(chunk.z());
  }

  public ByteSink raw(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
    return this;
  }

  public int crc32c() {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, size);
    return (int) crc.getValue();
  }

  public void copyTo(byte[] target, int start) {
    System.arraycopy(bytes, 0, target, start, size);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, size * 2));
    }
  }
}
