package dev.worldstore.internal.format;

/**
 * A point in a world's history. After a crash or a restore a revision number can be used again, but
 * with another chain hash.
 */
public record Mark(long revision, long chainHash, long contentHash) {
  public static final Mark START = new Mark(0, 0, 0);
}
