package dev.worldstore.internal.format.voxel;

import com.github.luben.zstd.ZstdException;
import dev.worldstore.internal.util.ZstdContexts;

/** Zstd frames of a known size, with no magic number. */
final class ZstdFrames {

  private ZstdFrames() {}

  static byte[] compress(byte[] cells) {
    return ZstdContexts.compress(cells, true);
  }

  static byte[] decompress(byte[] encoded, int offset, int size) {
    if (offset == encoded.length) {
      throw Header.damaged("its Zstd frame is missing");
    }

    byte[] cells = new byte[size];
    int found;
    try {
      found = ZstdContexts.decompress(encoded, offset, true, cells);
    } catch (ZstdException e) {
      throw Header.damaged("Zstd reports: " + e.getMessage());
    }
    if (found != size) {
      throw Header.damaged("it holds " + found + " bytes instead of " + size);
    }
    return cells;
  }
}
