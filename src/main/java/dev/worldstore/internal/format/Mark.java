package dev.worldstore.internal.format;

/** A point on a timeline. Revisions recur after a crash or a restore; a chain hash does not. */
public record Mark(long revision, long chainHash, long contentHash) {
  public static final Mark START = new Mark(0, 0, 0);
}
