package dev.worldstore.internal.change;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.SaveSchedule;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Mode;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A world's autosaves and dirty sets. Closing or yielding authority saves them a last time. */
public final class Autosaves {
  private final Access access;
  private final WriteQueue queue;
  private final Durability durability;
  private final Changes changes;
  private final ScheduledSave leftoverMarks;
  private final List<ScheduledSave> saves = new CopyOnWriteArrayList<>();
  private final Set<DirtyRecords<?>> unsavedSets = ConcurrentHashMap.newKeySet();

  public Autosaves(Access access, WriteQueue queue, Durability durability, Changes changes) {
    this.access = access;
    this.queue = queue;
    this.durability = durability;
    this.changes = changes;
    leftoverMarks =
        new ScheduledSave(
            access,
            queue,
            durability,
            changes,
            SaveSchedule.defaults(),
            change -> List.copyOf(unsavedSets).forEach(set -> set.drainInto(change)));
  }

  public Autosave add(SaveSchedule schedule, Consumer<? super Change> save) {
    access.requireOpen();
    access.requireWritable();
    ScheduledSave autosave = new ScheduledSave(access, queue, durability, changes, schedule, save);
    saves.add(autosave);
    return autosave;
  }

  /** Returns a new dirty set, whose marks the last save drains. */
  public <T> DirtySet<T> dirtySet(
      RecordDefinition<T> type, RecordReads reads, InstantSource clock) {
    return new DirtyRecords<>(type, reads, clock, unsavedSets);
  }

  /** Forgets what the dirty sets have yet to save. */
  public void dropMarks() {
    List.copyOf(unsavedSets).forEach(DirtyRecords::dropMarks);
  }

  /** Runs the autosaves, refuses commits from then on, and flushes. */
  public synchronized void yieldAuthority() {
    access.requireOpen();
    if (access.takesCommits()) {
      forEachSave(Autosave::saveNow);
      queue.setMode(Mode.YIELDED);
    }
    durability.flush();
  }

  public synchronized void takeAuthority() {
    access.requireOpen();
    if (access.mode() == Mode.YIELDED) {
      queue.setMode(Mode.READ_WRITE);
    }
    access.requireCommits();
  }

  /** Returns whether the game asked for the world to be closed when the JVM shuts down. */
  public boolean closeOnShutdown() {
    return saves.stream().anyMatch(ScheduledSave::closesOnShutdown);
  }

  /**
   * Runs each autosave for the last time, whatever the others throw.
   *
   * @param patience how long to wait for a callback that is already running on another thread
   */
  public void runLast(Duration patience, Deadline deadline, Consumer<Throwable> failures) {
    forEachSave(
        save -> {
          try {
            if (access.takesCommits()) {
              save.saveLast(patience, deadline);
            }
          } catch (Throwable e) {
            failures.accept(e);
          }
        });
  }

  /** The dirty sets come last, because the game's autosaves may mark records. */
  private void forEachSave(Consumer<ScheduledSave> action) {
    saves.forEach(action);
    if (!unsavedSets.isEmpty()) {
      action.accept(leftoverMarks);
    }
  }
}
