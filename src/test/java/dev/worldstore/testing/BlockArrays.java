package dev.worldstore.testing;

import dev.worldstore.internal.format.voxel.IndexedBlocks;
import dev.worldstore.internal.format.voxel.VoxelCodec;

/** The codec for blocks, on a plain array of ids. */
public final class BlockArrays {
  private BlockArrays() {}

  public static byte[] encode(char[] blocks) {
    return VoxelCodec.encodeBlocks(IndexedBlocks.of(blocks));
  }

  public static char[] decode(byte[] encoded) {
    return VoxelCodec.decodeIndexed(encoded).blocks();
  }
}
