package dev.worldstore.internal.journal;

/**
 * A few runs of one chunk that really changed, on their way from the resolver to the journal.
 * Handing them over together keeps the loops on both sides short.
 */
public final class ResolvedRuns {
  private static final int CAPACITY = 256;

  final int[] changes = new int[CAPACITY];
  final long[] runs = new long[CAPACITY];
  final char[] grounds = new char[CAPACITY];
  private int size;

  // The cell and blocks of a run that would continue the last one, packed so that one comparison
  // finds it.
  private long continuation = -1;

  /**
   * Adds a range of cells to the last run if it continues it. Returns false if there is no room.
   */
  public boolean add(int change, int cell, int length, int oldBlock, int newBlock, int ground) {
    long start = EditLog.pack(cell, 0, oldBlock, newBlock);
    if (start == continuation && change == changes[size - 1] && ground == grounds[size - 1]) {
      runs[size - 1] += EditLog.pack(0, length, 0, 0);
    } else if (size == CAPACITY) {
      return false;
    } else {
      changes[size] = change;
      grounds[size] = (char) ground;
      runs[size++] = EditLog.pack(cell, length, oldBlock, newBlock);
    }
    continuation = start + EditLog.pack(length, 0, 0, 0);
    return true;
  }

  public void clear() {
    size = 0;
    continuation = -1;
  }

  public int size() {
    return size;
  }

  public int change(int i) {
    return changes[i];
  }

  public int cell(int i) {
    return EditLog.cellOf(runs[i]);
  }

  public int length(int i) {
    return EditLog.lengthOf(runs[i]);
  }

  public int oldBlock(int i) {
    return EditLog.oldBlockOf(runs[i]);
  }

  public int newBlock(int i) {
    return EditLog.newBlockOf(runs[i]);
  }
}
