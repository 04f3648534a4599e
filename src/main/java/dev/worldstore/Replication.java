package dev.worldstore;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps other worlds equal to this one, or this one equal to another. The transport is the game's:
 * it takes one {@linkplain Replica#hello hello} to the source, and brings the frames of the {@link
 * Feed} back in order. Bytes from the other side are not trusted, but they are neither encrypted
 * nor authenticated.
 *
 * <p><b>Threads.</b> Any thread may call it, a feed or a replica.
 *
 * <p><b>Blocking.</b> Any method of these may block on the disk, except {@link #isReplica} and
 * {@link #replica}.
 *
 * <p><b>Failures.</b> Bytes that cannot be taken throw {@link Refused}. A replica that has been
 * promoted throws {@link IllegalStateException}.
 */
public interface Replication {
  /** The most bytes in a hello or a frame. */
  int MAX_FRAME_BYTES = 65_536;

  /**
   * Answers a replica's hello. If the replica cannot follow this world, the feed's one frame tells
   * it why. A read-only world or a replica can be a source too.
   *
   * @throws Refused if the bytes are no hello
   */
  Feed subscribe(byte[] hello);

  /** Returns whether this world is a replica, and so takes no commits of its own. */
  boolean isReplica();

  /**
   * Returns this world's side as a replica.
   *
   * @throws IllegalStateException if it is none: see {@link WorldOptions#asReplica}
   */
  Replica replica();

  /**
   * The frames for one replica: what it lacks, then each change once that is durable. They are read
   * from the disk when asked for, so a feed that is polled slowly or never holds up nothing.
   */
  interface Feed extends AutoCloseable {
    /**
     * Returns the next frame, or empty if there is none within {@code wait}, which may be zero. An
     * interrupt ends the wait too.
     *
     * @throws Refused if the replica was refused, once the frame that says so has been returned
     * @throws IllegalStateException if the feed or the world is closed
     */
    Optional<byte[]> poll(Duration wait);

    /**
     * Returns the revision that the replica is at once it has applied the frames returned so far.
     */
    long revision();

    /** Frees the feed's temporary file, if it has one, and ends a poll that waits. */
    @Override
    void close();
  }

  /** A world that follows another. */
  interface Replica {
    /** Returns the bytes that start a feed from where this world is. */
    default byte[] hello() {
      return hello(Request.FOLLOW);
    }

    /** Returns the bytes that start a feed, and forgets any message that was cut short. */
    byte[] hello(Request request);

    /**
     * Takes the next frame. If that ends a message, the message is checked whole, then applied, and
     * is durable on return. Listeners hear of the chunks that changed.
     *
     * @throws Refused if it is refused; nothing of it is applied, unless applying it is what shows
     *     that this world has {@linkplain Reason#DIVERGED diverged}
     */
    Result apply(byte[] frame);

    /**
     * Returns the highest revision that the source is known to have reached since the last hello.
     */
    long sourceRevision();

    /**
     * Returns the first 100,000 chunks that differed in the last comparison, in order. They include
     * those in which this world was merely behind.
     *
     * @throws IllegalStateException if no comparison has ended since this world last changed
     */
    List<ChunkPos> differingChunks();

    /** Makes this an ordinary world that takes commits, now and when it is reopened. */
    void promote();
  }

  /** What a hello asks for. */
  enum Request {
    /**
     * The missing changes, after the whole state if the journal no longer reaches; then new ones.
     */
    FOLLOW,
    /**
     * The digests of the source's chunks, and nothing more. See {@link Replica#differingChunks}.
     */
    COMPARE,
    /**
     * To be overwritten, whatever this world's timeline, and then to follow. After a comparison,
     * chunks that did not differ are not sent.
     */
    REPAIR
  }

  /** What a frame did. */
  enum Result {
    /** It was a part of a longer message, and is kept until the last. */
    PART,
    /** It had come before, and was ignored. */
    DUPLICATE,
    /** The source has accepted the hello. */
    ACCEPTED,
    /** Changes were applied. */
    CHANGES,
    /** The state was replaced, so what the game has read or replayed must be loaded again. */
    STATE,
    /** A comparison has ended, and its feed has no more frames. */
    COMPARED
  }

  /** Why something was refused. */
  enum Reason {
    /** The bytes are not what was sent, or break a rule or a limit. Say hello again. */
    DAMAGED,
    /** Something before it is missing. Say hello again. */
    GAP,
    /** The two worlds have different pasts. */
    TIMELINE,
    /** The two worlds have different seeds or generators. */
    SPEC,
    /** The two games generate different terrain from one spec. */
    TERRAIN,
    /** The same changes have led to different contents. Compare, then repair. */
    DIVERGED,
    /** The other side speaks another version of the wire format. */
    VERSION
  }

  /** A hello or a frame was refused, by this side or the other. */
  final class Refused extends WorldStoreException {
    private static final long serialVersionUID = 1;

    private final Reason reason;

    public Refused(Reason reason, String message) {
      super(message);
      this.reason = reason;
    }

    /** Returns what kind of refusal it is. */
    public Reason reason() {
      return reason;
    }
  }
}
