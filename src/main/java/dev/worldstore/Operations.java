package dev.worldstore;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * A world's log of operations, which {@link Change#addOperation} appends to and nothing trims.
 *
 * <p>Recording is off from the start of a replay until it returns or throws, so the game's code for
 * a live operation can serve a replayed one too. On the replaying thread {@code addOperation} then
 * saves nothing and returns the values unclamped.
 *
 * <p><b>Threads.</b> Any thread may call it. A replay calls the game on the calling thread.
 *
 * <p><b>Blocking.</b> Every method flushes, then blocks on the disk. It holds little memory however
 * long the log is.
 *
 * <p><b>Failures.</b> A revision that the world has not reached throws {@link
 * WorldStoreException.Invalid}. During a replay, a second one throws {@link IllegalStateException},
 * as does {@code addOperation} on another thread.
 */
public interface Operations {
  /**
   * Loads the world: validates the whole log, runs {@code regenerate}, then gives each operation to
   * {@code apply} in order. What those two throw ends the replay and reaches the caller.
   *
   * @throws Rejected for the first bad entry; neither function has been called
   */
  Report replay(Runnable regenerate, Consumer<? super Operation> apply);

  /**
   * Validates, then applies, only the operations after a revision: for a game that is up to that
   * revision already, such as one that follows a replica.
   *
   * @throws Rejected for the first bad entry among them; {@code apply} has not been called
   */
  Report replayAfter(long revision, Consumer<? super Operation> apply);

  /**
   * Flushes, then returns the operations of the next few changes after a revision, unchecked, for
   * tools that do not know the game's types. It is empty only at the end of the log.
   */
  List<Raw> rawAfter(long revision);

  /** An operation as it is stored. Immutable. */
  interface Raw {
    /** Returns the revision of its change. */
    long revision();

    /** Returns its type's code. */
    int code();

    /** Returns a copy of its values. */
    double[] values();
  }

  /** What a replay did. */
  interface Report {
    /** Returns the number of operations applied. */
    long operations();

    /** Returns the revision that the game has now reached. */
    long revision();

    /** Returns how long it took in all, with the game's own code. */
    Duration duration();
  }

  /** An entry has an unknown code, or values that are no numbers, out of range or out of bounds. */
  final class Rejected extends WorldStoreException {
    private static final long serialVersionUID = 1;

    private final long index;

    public Rejected(String message, long index) {
      super(message);
      this.index = index;
    }

    /** Returns the entry's place in the whole log, from 0. */
    public long index() {
      return index;
    }
  }
}
