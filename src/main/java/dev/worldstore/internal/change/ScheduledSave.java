package dev.worldstore.internal.change;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** An {@link Autosave}. */
final class ScheduledSave implements Autosave {
  private static final String ACTOR = "autosave";
  private static final int MAX_CONFLICTS = 100;

  private final World world;
  private final Engine engine;
  private final SaveSchedule schedule;
  private final Consumer<? super Change> save;
  private final ReentrantLock saving = new ReentrantLock();
  private final AtomicReference<@Nullable Thread> shutdownHook = new AtomicReference<>();
  private long lastRevision;

  ScheduledSave(World world, Engine engine, SaveSchedule schedule, Consumer<? super Change> save) {
    this.world = world;
    this.engine = engine;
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
    } catch (RuntimeException e) {
      schedule.markSaved();
      throw e;
    } finally {
      saving.unlock();
    }
  }

  /** The callback is not run for a change that the queue might have no room for. */
  private boolean isReady() {
    WriteQueue queue = engine.state().queue();
    return !engine.isClosed()
        && queue.refusal() == null
        && engine.writer().durability().durableRevision() >= lastRevision
        && queue.bytes() + queue.changeCapBytes() <= queue.limitBytes();
  }

  private boolean trySave() {
    ChangeBuilder change = (ChangeBuilder) world.change(ACTOR);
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
        // Not the callback again: if that marks records itself, the saving would never end.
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
      ChangeBuilder change = (ChangeBuilder) world.change(ACTOR);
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

  @Override
  public Autosave closeOnShutdown() {
    engine.open();
    Thread hook = new Thread(this::closeAtShutdown, "worldstore-shutdown-" + world.slot());
    if (shutdownHook.compareAndSet(null, hook)) {
      Runtime.getRuntime().addShutdownHook(hook);
      engine.beforeClose(() -> removeHook(hook));
    }
    return this;
  }

  private void closeAtShutdown() {
    try {
      world.close();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .error("World {} could not be saved at shutdown", world.slot(), e);
    }
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is what is closing the world, or will find it closed.
    }
  }
}
