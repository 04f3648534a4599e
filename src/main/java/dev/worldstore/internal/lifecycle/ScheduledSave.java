package dev.worldstore.internal.lifecycle;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.ChangeBuilder;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.queue.WriteQueue;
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
    revision.ifPresent(committed -> saved(change, committed));
    return revision.isPresent();
  }

  @Override
  public long saveNow() {
    saving.lock();
    try {
      RuntimeException firstFailure = null;
      int conflicts = 0;
      for (boolean more = true; more; ) {
        ChangeBuilder change = (ChangeBuilder) world.change(ACTOR);
        change.draft().mutation().markAutosave();
        try {
          save.accept(change);
          saved(change, change.commit());
          more = change.draft().drained() == Draft.Drained.PARTLY;
        } catch (WorldStoreException.Conflict e) {
          if (++conflicts == MAX_CONFLICTS) {
            throw e;
          }
        } catch (WorldStoreException e) {
          // A dirty set has dropped a bad record; all else is still worth saving.
          if (change.draft().drained() != Draft.Drained.WITH_A_BAD_RECORD) {
            throw e;
          }
          firstFailure = firstFailure != null ? firstFailure : e;
        }
      }
      if (firstFailure != null) {
        throw firstFailure;
      }
      return lastRevision;
    } finally {
      saving.unlock();
    }
  }

  private void saved(ChangeBuilder change, long revision) {
    lastRevision = revision;
    if (change.draft().drained() != Draft.Drained.PARTLY) {
      schedule.markSaved();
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
