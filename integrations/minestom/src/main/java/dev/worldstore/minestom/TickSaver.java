package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.server.ServerTickMonitorEvent;
import net.minestom.server.thread.MinestomThread;
import net.minestom.server.timer.TaskSchedule;

/**
 * Commits at the end of each tick what changed in it.
 *
 * <p>Placing a block takes the item from the inventory afterwards, so only between ticks do the two
 * agree. A save that another thread asks for waits for that moment, and holds the next tick back
 * while it commits. No I/O is done under the lock.
 *
 * <p>While the queue is full nothing is forgotten and no tick waits: the marks stay, and a later
 * tick commits them all.
 */
final class TickSaver {
  private static final int POSITION_TICKS = 100;
  private static final int RETRY_TICKS = 10;
  // A tick that takes longer is taken to be waiting for this very save.
  private static final long TICK_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

  final UnsavedBlocks blocks;

  private final World world;
  private final DroppedItems items;
  private final Players players;
  private final List<Consumer<? super Change>> callbacks = new CopyOnWriteArrayList<>();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition tickEnded = lock.newCondition();
  // Taken before the lock, so that saves that are asked for wait until a pause has ended.
  private final ReentrantLock pause = new ReentrantLock();
  private boolean paused;
  private boolean inTick;
  private long ticks;
  private long nextAttempt;
  private long nextPositions;
  private volatile boolean stopped;

  TickSaver(World world, UnsavedBlocks blocks, DroppedItems items, Players players) {
    this.world = world;
    this.blocks = blocks;
    this.items = items;
    this.players = players;
  }

  void start(EventNode<Event> events) {
    events.addListener(ServerTickMonitorEvent.class, event -> endTick());
    MinecraftServer.getSchedulerManager().scheduleTask(this::beginTick, TaskSchedule.nextTick());
  }

  void stop() {
    stopped = true;
    blocks.stop();
  }

  void onSave(Consumer<? super Change> callback) {
    callbacks.add(callback);
  }

  private TaskSchedule beginTick() {
    lock.lock();
    try {
      inTick = !stopped;
    } finally {
      lock.unlock();
    }
    return stopped ? TaskSchedule.stop() : TaskSchedule.nextTick();
  }

  private void endTick() {
    lock.lock();
    try {
      if (++ticks >= nextAttempt && !stopped && !paused) {
        // Set first, so that a world that throws is not asked again in every tick.
        nextAttempt = ticks + RETRY_TICKS;
        if (tryCommit(ticks >= nextPositions)) {
          nextAttempt = 0;
        }
      }
    } finally {
      inTick = false;
      tickEnded.signalAll();
      lock.unlock();
    }
    items.spawnArrivals();
  }

  private boolean tryCommit(boolean positions) {
    if (!world.hasAuthority()) {
      // What the game holds is not this world's, as when a read-only world serves as a lobby.
      blocks.clear();
      items.forgetUnsaved();
      players.forgetLeavers();
      return true;
    }
    TickChanges changes = new TickChanges(world);
    players.writeTo(changes, positions);
    items.writeTo(changes, positions);
    for (Consumer<? super Change> callback : callbacks) {
      try {
        callback.accept(changes.by(Actor.SERVER.name()));
      } catch (RuntimeException e) {
        MinecraftServer.getExceptionManager().handleException(e);
      }
    }
    if (!blocks.commitWith(changes)) {
      return false;
    }
    changes.reportRefused();
    nextPositions = positions ? ticks + POSITION_TICKS : nextPositions;
    return true;
  }

  /** Commits everything, and blocks until it is durable. */
  void saveNow() {
    afterUnsaved(() -> true);
    if (world.hasAuthority()) {
      world.flush();
    }
  }

  /** Commits everything, then makes a commit that returns false if the queue is full. */
  void afterUnsaved(BooleanSupplier commit) {
    while (true) {
      pause.lock();
      lock.lock();
      try {
        if (stopped) {
          throw new IllegalStateException("The store is closed");
        }
        awaitTickEnd();
        if (tryCommit(true)) {
          if (!blocks.isEmpty() || items.hasUnsaved()) {
            continue;
          }
          if (commit.getAsBoolean()) {
            return;
          }
        }
      } finally {
        lock.unlock();
        pause.unlock();
      }
      world.flush();
    }
  }

  /**
   * Commits everything, then runs work that rewrites the world while no tick commits. What the
   * ticks change meanwhile is committed afterwards, and so are the connected players.
   */
  <T> T whilePaused(Supplier<T> work) {
    pause.lock();
    try {
      afterUnsaved(
          () -> {
            paused = true;
            return true;
          });
      return work.get();
    } finally {
      lock.lock();
      try {
        players.markUnsaved();
        paused = false;
      } finally {
        lock.unlock();
        pause.unlock();
      }
    }
  }

  private void awaitTickEnd() {
    if (Thread.currentThread() instanceof MinestomThread) {
      return;
    }
    try {
      for (long left = TICK_WAIT_NANOS; inTick && left > 0; ) {
        left = tickEnded.awaitNanos(left);
      }
      // Having given up on this tick, do not wait for it again.
      inTick = false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorldStoreException("Interrupted while waiting for the tick to end", e);
    }
  }
}
