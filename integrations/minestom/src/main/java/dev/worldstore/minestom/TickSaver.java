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
  final Entities entities;
  final SavedTags tags;
  final DataVersions versions;
  final List<TimeAndWeather> times = new CopyOnWriteArrayList<>();
  final Containers containers = new Containers();

  private final World world;
  private final Players players;
  private final List<Consumer<? super Change>> callbacks = new CopyOnWriteArrayList<>();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition tickEnded = lock.newCondition();
  private final Condition resumed = lock.newCondition();
  private int pauses;
  private boolean inTick;
  private long ticks;
  private long nextAttempt;
  private long nextPositions;
  private volatile boolean stopped;

  TickSaver(World world, UnsavedBlocks blocks, Entities entities, SavedTags tags, Players players) {
    this.world = world;
    this.blocks = blocks;
    this.entities = entities;
    this.tags = tags;
    versions = new DataVersions(world);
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
      if (++ticks >= nextAttempt && !stopped && pauses == 0) {
        // Set first, so that a world that throws is not asked again in every tick.
        nextAttempt = ticks + RETRY_TICKS;
        if (tryCommit(false)) {
          nextAttempt = 0;
        }
      }
    } finally {
      inTick = false;
      tickEnded.signalAll();
      lock.unlock();
    }
    entities.spawnArrivals();
    containers.endTick();
  }

  /** With {@code exactly}, it leaves no motion and no passing of time for later. */
  private boolean tryCommit(boolean exactly) {
    if (!world.hasAuthority()) {
      // What the game holds is not this world's, as when a read-only world serves as a lobby.
      blocks.clear();
      entities.forgetUnsaved();
      tags.forgetUnsaved();
      players.forgetLeavers();
      return true;
    }
    boolean positions = exactly || ticks >= nextPositions;
    TickChanges changes = new TickChanges(world);
    players.writeTo(changes, positions);
    tags.writeTo(changes);
    times.forEach(time -> time.writeTo(changes, exactly));
    entities.writeTo(changes, exactly);
    for (Consumer<? super Change> callback : callbacks) {
      try {
        callback.accept(changes.byServer());
      } catch (RuntimeException e) {
        MinecraftServer.getExceptionManager().handleException(e);
      }
    }
    if (!changes.isEmpty() || !blocks.isEmpty()) {
      versions.writeTo(changes);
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
      lock.lock();
      try {
        do {
          while (pauses > 0) {
            resumed.awaitUninterruptibly();
          }
          awaitTickEnd();
        } while (pauses > 0);
        if (stopped) {
          throw new IllegalStateException("The store is closed");
        }
        if (tryCommit(true)) {
          if (world.hasAuthority()
              && (!blocks.isEmpty() || entities.hasUnsaved() || tags.hasUnsaved())) {
            continue;
          }
          if (commit.getAsBoolean()) {
            return;
          }
        }
      } finally {
        lock.unlock();
      }
      world.flush();
    }
  }

  /** Commits nothing until the result is run. Ticks go on, and what they change is kept. */
  Runnable pause() {
    addPauses(1);
    return () -> addPauses(-1);
  }

  private void addPauses(int count) {
    lock.lock();
    try {
      pauses += count;
      resumed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void betweenTicks(Runnable action) {
    lock.lock();
    try {
      awaitTickEnd();
      action.run();
    } finally {
      lock.unlock();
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
