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
    ByteSource in = new ByteSource(packed, what);
    int header = in.upTo(2 * Limits.ROW_BYTES);
    if (header % 2 == 0) {
      byte[] raw = in.raw(header / 2);
      in.expectEnd();
      return raw;
    }

    byte[] raw = new byte[header / 2];
    try {
      int start = packed.length - in.remaining();
      if (ZstdContexts.decompress(packed, start, false, raw) != raw.length) {
        throw in.damaged("it is not as long as it says");
      }
      return raw;
    } catch (ZstdException e) {
      throw in.damaged(String.valueOf(e.getMessage()));
    }
  }
}
