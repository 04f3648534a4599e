package dev.worldstore.internal.format;

import com.github.luben.zstd.ZstdException;
import dev.worldstore.internal.util.ZstdContexts;

/**
 * Compresses a row with Zstd where that makes it smaller. The result starts with a number: twice
 * the raw length, plus one if a Zstd frame follows instead of the raw bytes.
 */
public final class Compression {

  private static final int WORTH_TRYING_BYTES = 96;

  private Compression() {}

  public static byte[] pack(byte[] raw) {
    if (raw.length >= WORTH_TRYING_BYTES) {
      byte[] frame = ZstdContexts.compress(raw, false);
      if (frame.length < raw.length) {
        return new ByteSink(frame.length + 10).unsigned(raw.length * 2L + 1).raw(frame).toArray();
      }
    }
    return new ByteSink(raw.length + 10).unsigned(raw.length * 2L).raw(raw).toArray();
  }

  /** Returns the length that {@link #unpack} would give. */
  public static int rawLength(byte[] packed, String what) {
    return new ByteSource(packed, what).upTo(2 * Limits.ROW_BYTES) / 2;
  }

  public static byte[] unpack(byte[] packed, String what) {
    byte[] raw = new byte[rawLength(packed, what)];
    unpackInto(raw, packed, what);
    return raw;
  }

  /**
   * Unpacks one row after another into the same array, so that a long scan makes little garbage.
   */
  public static final class Unpacker {
    private byte[] raw = {};

    /** Returns a row's bytes, which can be read until the next call. */
    public ByteSource open(byte[] packed, String what) {
      int length = rawLength(packed, what);
      if (raw.length < length) {
        raw = new byte[length];
      }
      unpackInto(raw, packed, what);
      return new ByteSource(raw, 0, length, what);
    }
  }

  private static void unpackInto(byte[] raw, byte[] packed, String what) {
    ByteSource in = new ByteSource(packed, what);
    int header = in.upTo(2 * Limits.ROW_BYTES);
    int start = packed.length - in.remaining();
    try {
      boolean isFrame = header % 2 == 1;
      int length = isFrame ? ZstdContexts.decompress(packed, start, false, raw) : in.remaining();
      if (length != header / 2) {
        throw in.damaged("it is not as long as it says");
      }
      if (!isFrame) {
        System.arraycopy(packed, start, raw, 0, length);
      }
    } catch (ZstdException e) {
      throw in.damaged(String.valueOf(e.getMessage()));
    }
  }
}
