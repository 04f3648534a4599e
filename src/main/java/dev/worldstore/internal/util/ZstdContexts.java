package dev.worldstore.internal.util;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Compresses and decompresses Zstd frames with contexts that all worlds share. A new context asks
 * the processor for its features, which on a virtual machine takes longer than a tick's row does.
 */
public final class ZstdContexts {
  private static final int LEVEL = 1;
  private static final int SPARES = 4;

  private static final Queue<ZstdCompressCtx> COMPRESSORS = new ArrayBlockingQueue<>(SPARES);
  private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ArrayBlockingQueue<>(SPARES);

  private ZstdContexts() {}

  /** Returns a frame. A bare one has neither the magic number nor its content's size. */
  public static byte[] compress(byte[] raw, boolean bare) {
    NativeLibraries.loadZstd();
    ZstdCompressCtx spare = COMPRESSORS.poll();
    ZstdCompressCtx context = spare != null ? spare : new ZstdCompressCtx().setLevel(LEVEL);
    boolean kept = false;
    try {
      byte[] frame = context.setMagicless(bare).setContentSize(!bare).compress(raw);
      kept = Threads.isInUse() && COMPRESSORS.offer(context);
      return frame;
    } finally {
      if (!kept) {
        context.close();
      }
    }
  }

  /** Decompresses the frame that ends an array, and returns how much of {@code raw} it filled. */
  public static int decompress(byte[] packed, int start, boolean bare, byte[] raw) {
    NativeLibraries.loadZstd();
    ZstdDecompressCtx spare = DECOMPRESSORS.poll();
    ZstdDecompressCtx context = spare != null ? spare : new ZstdDecompressCtx();
    boolean kept = false;
    try {
      context.setMagicless(bare);
      int size =
          context.decompressByteArray(raw, 0, raw.length, packed, start, packed.length - start);
      kept = Threads.isInUse() && DECOMPRESSORS.offer(context);
      return size;
    } finally {
      if (!kept) {
        context.close();
      }
    }
  }

  /** Frees the spare contexts, whose native memory would outlive a plugin's class loader. */
  static void closeSpares() {
    for (var spare = COMPRESSORS.poll(); spare != null; spare = COMPRESSORS.poll()) {
      spare.close();
    }
    for (var spare = DECOMPRESSORS.poll(); spare != null; spare = DECOMPRESSORS.poll()) {
      spare.close();
    }
  }
}
