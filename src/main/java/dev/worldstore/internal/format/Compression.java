package dev.worldstore.internal.format;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.worldstore.internal.util.NativeLibraries;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Zstd behind a length: the raw length times two, plus one if a frame follows and not raw bytes.
 */
public final class Compression {
  private static final int LEVEL = 1;
  private static final int WORTH_TRYING_BYTES = 96;

  // Making a context takes as long as packing a small row. Each holds about a megabyte.
  private static final Queue<ZstdCompressCtx> SPARE = new ArrayBlockingQueue<>(2);

  private Compression() {}

  public static byte[] pack(byte[] raw) {
    if (raw.length >= WORTH_TRYING_BYTES) {
      byte[] frame = compress(raw);
      if (frame.length < raw.length) {
        return new ByteSink(frame.length + 10).unsigned(raw.length * 2L + 1).raw(frame).toArray();
      }
    }
    return new ByteSink(raw.length + 10).unsigned(raw.length * 2L).raw(raw).toArray();
  }

  private static byte[] compress(byte[] raw) {
    NativeLibraries.loadZstd();
    ZstdCompressCtx spare = SPARE.poll();
    ZstdCompressCtx context = spare != null ? spare : new ZstdCompressCtx().setLevel(LEVEL);
    boolean kept = false;
    try {
      byte[] frame = context.compress(raw);
      kept = SPARE.offer(context);
      return frame;
    } finally {
      if (!kept) {
        context.close();
      }
    }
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
    NativeLibraries.loadZstd();
    byte[] raw = new byte[header / 2];
    try {
      int start = packed.length - in.remaining();
      if (Zstd.decompressByteArray(raw, 0, raw.length, packed, start, in.remaining())
          != raw.length) {
        throw in.damaged("it is not as long as it says");
      }
      return raw;
    } catch (ZstdException e) {
      throw in.damaged(String.valueOf(e.getMessage()));
    }
  }
}
