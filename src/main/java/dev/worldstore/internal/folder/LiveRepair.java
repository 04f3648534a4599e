package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.folder.repair.Outcome;
import dev.worldstore.internal.folder.repair.Repair;
import dev.worldstore.internal.folder.repair.Salvage;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gets the queue past a damaged row. The file is repaired under the running game if that loses
 * nothing. If it cannot be, the changes that closing leaves unsaved go into a salvaged copy.
 */
final class LiveRepair {
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** An attempt reads and writes the whole world, so attempts take a fifth of the time at most. */
  private static final int PAUSE_PER_WORK = 4;

  private final SlotFolder folder;
  private final Storage storage;
  private final WorldReader reader;
  private final Writer writer;
  private final Durability durability;
  private final SecondCopy secondCopy;
  private final Settings settings;
  private final SlotNotes notes;
  private final Notifier notifier;
  private volatile CompletableFuture<Boolean> latest = CompletableFuture.completedFuture(true);
  private final Task retries = new Task(Threads.WRITERS, this::damageFound);
  private long failedAtRevision = -1;
  private volatile boolean postponed;

  LiveRepair(
      SlotFolder folder,
      Storage storage,
      WorldReader reader,
      Writer writer,
      Durability durability,
      SecondCopy secondCopy,
      Settings settings,
      SlotNotes notes,
      Notifier notifier) {
    this.folder = folder;
    this.storage = storage;
    this.reader = reader;
    this.writer = writer;
    this.durability = durability;
    this.secondCopy = secondCopy;
    this.settings = settings;
    this.notes = notes;
    this.notifier = notifier;
  }

  /** Hears that a save met damage. */
  void damageFound() {
    if (settings.autoRepair()) {
      latest = writer.submit(this::repairIfStuck).exceptionally(failure -> false);
    }
  }

  /**
   * Waits for a repair. It saves nothing until it is done, which closing would take for being
   * stuck.
   */
  void await(Deadline deadline) {
    retries.stop(deadline);
    if (isStuck()) {
      if (postponed && latest.isDone()) {
        damageFound();
      }
      deadline.await(latest);
    }
  }

  private boolean isStuck() {
    return durability.failure() instanceof WorldStoreException.Damaged;
  }

  private boolean repairIfStuck() {
    if (durability.failure() == null || failedAtRevision == reader.head().revision()) {
      postponed = false;
      return false;
    }
    long start = System.nanoTime();
    try {
      // Another failure, such as a lock, may hide the damage for now.
      if (isStuck()) {
        return repair();
      }
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      failedAtRevision = reader.head().revision();
      warn(
          "The world cannot be repaired while it is open. Close it: what is unsaved then goes into"
              + " a salvaged copy. "
              + e.getMessage(),
          e);
      return false;
    } catch (WorldStoreException e) {
      if (!postponed) {
        warn("The repair failed, and will be tried again: " + e.getMessage(), e);
      }
      postponed = true;
    }
    long pause = PAUSE_PER_WORK * (System.nanoTime() - start);
    retries.runWithin(Duration.ofNanos(Math.max(SHORTEST_PAUSE_NANOS, pause)));
    return false;
  }

  private boolean repair() {
    Findings findings = FileCheck.verify(folder);
    if (!findings.isSound()) {
      Outcome outcome =
          secondCopy.atRest(() -> Repair.open(folder, findings, storage, reader, settings.clock()));
      notes.repaired(settings);
      notifier.warn(new Warning(Warning.Kind.REPAIRED, outcome.summary(), null));
    }
    postponed = false;
    return !findings.isSound();
  }

  /** Saves what a closed writer has left into a salvaged copy, if damage is what stopped it. */
  void rescue() {
    if (!isStuck() && !postponed) {
      return;
    }
    Path copy =
        Salvage.rescue(folder, FileCheck.verify(folder), settings.clock(), writer::saveQueueInto);
    String message =
        "Damage kept the last changes from being saved. They are in "
            + copy
            + ", on top of all that could be read of the world";
    warn(message, null);
    throw new WorldStoreException.Damaged(message);
  }

  private void warn(String message, @Nullable Throwable cause) {
    notifier.warn(new Warning(Warning.Kind.SAVE_FAILED, message, cause));
  }
}
