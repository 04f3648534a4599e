package dev.worldstore;

import org.jspecify.annotations.Nullable;

/**
 * A cube of 16×16×16 blocks: block coordinates divided by 16, rounded down. Chunks are ordered by
 * dimension, x, z, then y. A plain value.
 */
public record ChunkPos(int dimension, int x, int y, int z) implements Comparable<ChunkPos> {
  /** Blocks along one side of a chunk. */
  public static final int SIZE = 16;

  /** Blocks in a chunk. */
  public static final int VOLUME = SIZE * SIZE * SIZE;

  /**
   * Makes a position.
   *
   * @throws WorldStoreException.Invalid if its blocks have no 32-bit coordinates
   */
  public ChunkPos {
    if (x << 4 >> 4 != x || y << 4 >> 4 != y || z << 4 >> 4 != z) {
      throw new WorldStoreException.Invalid(
          "Chunk " + x + "," + y + "," + z + " lies outside -134,217,728 to 134,217,727");
    }
  }

  /** Returns a chunk in dimension 0, or throws as the constructor does. */
  public static ChunkPos of(int x, int y, int z) {
    return new ChunkPos(0, x, y, z);
  }

  /** Returns this chunk's blocks. */
  public Box box() {
    return new Box(dimension, x << 4, y << 4, z << 4, x << 4 | 15, y << 4 | 15, z << 4 | 15);
  }

  @Override
  public int compareTo(ChunkPos other) {
    if (dimension != other.dimension) {
      return Integer.compare(dimension, other.dimension);
    }
    if (x != other.x) {
      return Integer.compare(x, other.x);
    }
    return z != other.z ? Integer.compare(z, other.z) : Integer.compare(y, other.y);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof ChunkPos chunk && compareTo(chunk) == 0);
  }

  // A record's own hash multiplies by 31, which makes neighbouring chunks collide.
  @Override
  public int hashCode() {
    return dimension * 0x27d4eb2f + x * 0x9e3779b1 + y * 0x85ebca6b + z * 0xc2b2ae35;
  }

  @Override
  public String toString() {
    return "chunk " + x + "," + y + "," + z + (dimension == 0 ? "" : " in dimension " + dimension);
  }
}
