package dev.worldstore.internal.format.voxel;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.worldstore.internal.util.NativeLibraries;

/** Zstd frames of a known size, with no magic number. No native memory outlives a call. */
final class ZstdFrames {
  private static final int LEVEL = 1;

  private ZstdFrames() {}

  static byte[] compress(byte[] cells) {
    NativeLibraries.loadZstd();
    try (ZstdCompressCtx context = new ZstdCompressCtx()) {
      return context.setLevel(LEVEL).setMagicless(true).setContentSize(false).compress(cells);
    }
  }

  static byte[] decompress(byte[] encoded, int offset, int size) {
    if (offset == encoded.length) {
      throw Header.damaged("its Zstd frame is missing");
    }
    NativeLibraries.loadZstd();
    byte[] cells = new byte[size];
    int found;
    try (ZstdDecompressCtx context = new ZstdDecompressCtx()) {
      context.setMagicless(true);
      found = context.decompressByteArray(cells, 0, size, encoded, offset, encoded.length - offset);
    } catch (ZstdException e) {
      throw Header.damaged("Zstd reports: " + e.getMessage());
    }
    if (found != size) {
      throw Header.damaged("it holds " + found + " bytes instead of " + size);
    }
    return cells;
  }
}
