package dev.worldstore.internal.change;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.SaveSchedule;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.util.Alarm;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Runs the game's callback in a change of its own, when its schedule is due or on request. */
final class ScheduledSave implements Autosave {
  private static final String ACTOR = "autosave";
  private static final int MAX_CONFLICTS = 100;
  private static final Duration SHORTEST_LAST_SAVE = Duration.ofSeconds(1);

  private final Access access;
  private final WriteQueue queue;
  private final Durability durability;
  private final Changes changes;
  private final SaveSchedule schedule;
  private final Consumer<? super Change> save;
  private final ReentrantLock saving = new ReentrantLock();
  private volatile boolean closesOnShutdown;
  private long lastRevision;

  ScheduledSave(
      Access access,
      WriteQueue queue,
      Durability durability,
      Changes changes,
      SaveSchedule schedule,
      Consumer<? super Change> save) {
    this.access = access;
    this.queue = queue;
    this.durability = durability;
    this.changes = changes;
    this.schedule = schedule;
    this.save = save;
  }

  @Override
  public boolean tick() {
    if (!schedule.isDue() || !saving.tryLock()) {
      return false;
    }
    try {
      return isReady() && trySave();
    } catch (WorldStoreException.Conflict | WorldStoreException.ReadOnly overtaken) {
      return false;
    } catch (Throwable e) {
      schedule.markSaved();
      throw e;
    } finally {
      saving.unlock();
    }
  }

  /** The callback is not run for a change that the queue might have no room for. */
  private boolean isReady() {
    return !access.isClosed()
        && access.takesCommits()
        && durability.durableRevision() >= lastRevision
        && queue.bytes() + queue.changeCapBytes() <= queue.limitBytes();
  }

  private boolean trySave() {
    ChangeBuilder change = changes.start(ACTOR);
    save.accept(change);
    // One that finds the queue full is dropped: committed later, it could undo newer changes.
    OptionalLong revision = change.tryCommit();
    if (revision.isPresent()) {
      lastRevision = revision.getAsLong();
      // If no set has written anything, another change like this one would get no further.
      if (change.drains().rest().isEmpty() || !change.drains().wroteAny()) {
        schedule.markSaved();
      }
    }
    return revision.isPresent();
  }

  @Override
  public long saveNow() {
    saving.lock();
    try {
      // A dirty set drops a bad record and goes on, as all else is still worth saving.
      List<WorldStoreException> bad = new ArrayList<>();
      List<Consumer<Change>> steps = List.of(save::accept);
      while (!steps.isEmpty()) {
        // The callback runs only once. If it marks records itself, repeating it would never end.
        steps = commit(steps, bad);
      }
      schedule.markSaved();
      if (!bad.isEmpty()) {
        throw bad.get(0);
      }
      return lastRevision;
    } finally {
      saving.unlock();
    }
  }

  /** Commits one change, and returns the drains that it had no room for. */
  private List<Consumer<Change>> commit(
      List<Consumer<Change>> steps, List<WorldStoreException> bad) {
    for (int attempt = 1; ; attempt++) {
      ChangeBuilder change = changes.start(ACTOR);
      change.draft().mutation().markAutosave();
      change.drains().onBadRecord(bad::add);
      try {
        steps.forEach(step -> step.accept(change));
        lastRevision = change.commit();
        return change.drains().rest();
      } catch (WorldStoreException.Conflict e) {
        if (attempt == MAX_CONFLICTS) {
          throw e;
        }
      }
    }
  }

  /**
   * Saves while the world closes. The callback stays on the caller's thread, where the game's locks
   * are held, so only an interrupt can stop it at the deadline.
   */
  void saveLast(Duration patience, Deadline deadline) {
    // Half of the time is left for the other autosaves and for the disk.
    Deadline wait = Deadline.after(Duration.ofNanos(deadline.nanosLeft() / 2)).atMost(patience);
    if (!wait.await(nanos -> saving.tryLock(nanos, TimeUnit.NANOSECONDS))) {
      throw new WorldStoreException(
          "The last autosave of world '"
              + access.slot()
              + "' was left out, because its callback is blocked on another thread");
    }
    try (Alarm unused = new Alarm(deadline.atLeast(SHORTEST_LAST_SAVE))) {
      saveNow();
    } finally {
      saving.unlock();
    }
  }

  @Override
  public Autosave closeOnShutdown() {
    access.requireOpen();
    closesOnShutdown = true;
    return this;
  }

  boolean closesOnShutdown() {
    return closesOnShutdown;
  }
}
