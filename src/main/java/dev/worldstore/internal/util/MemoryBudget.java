package dev.worldstore.internal.util;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Heap that the worlds with default options share, so that their caches and queues cannot add up
 * past it. A world may use whatever the others leave free, and can always count on an equal part of
 * half the budget. So together they use at most one and a half times the budget.
 */
public final class MemoryBudget {
  /** The most that one world takes from a budget. */
  public static final long WORLD_BYTES = 32 << 20;

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long BYTES = Math.max(WORLD_BYTES, HEAP / 8);

  /** A cache always fills up, so it must leave most of a small heap alone. */
  public static final MemoryBudget CACHES = new MemoryBudget(Math.min(BYTES, HEAP / 4));

  public static final MemoryBudget QUEUES = new MemoryBudget(BYTES);

  /** Smaller changes are not counted at once, so that worlds seldom meet at the counter. */
  private static final long STEP_BYTES = 4096;

  private final long bytes;
  private final AtomicLong used = new AtomicLong();
  private final Set<Share> shares = ConcurrentHashMap.newKeySet();
  private volatile long assured;

  MemoryBudget(long bytes) {
    this.bytes = bytes;
  }

  /** Returns a world's share. A size that the game has set is a budget of its own. */
  public Share share(@Nullable Long size) {
    return size == null ? new Share(WORLD_BYTES) : new MemoryBudget(size).new Share(size);
  }

  /** One world's part. Its user changes it under a lock of its own. */
  public final class Share {
    private final long most;
    private volatile long counted;
    private boolean closed;
    private Runnable shrink = () -> {};

    private Share(long most) {
      this.most = most;
    }

    /**
     * Starts to count among the worlds. The caller must hold no lock.
     *
     * @param shrink gives back what is over the limit, which falls as more worlds open
     */
    public void open(Runnable shrink) {
      this.shrink = shrink;
      shares.add(this);
      divide();
      shares.forEach(share -> share.shrink.run());
    }

    /** Returns the limit that holds when no other world needs memory. */
    public long most() {
      return most;
    }

    /** Returns how much it may use now. */
    public long limit() {
      return Math.min(most, Math.max(assured, bytes - (used.get() - counted)));
    }

    /** Notes how much it uses. */
    public void use(long now) {
      if (!closed && (Math.abs(now - counted) >= STEP_BYTES || now == 0)) {
        used.addAndGet(now - counted);
        counted = now;
      }
    }

    public void close() {
      use(0);
      closed = true;
      shares.remove(this);
      divide();
    }
  }

  private synchronized void divide() {
    assured = bytes / 2 / Math.max(1, shares.size());
  }
}
