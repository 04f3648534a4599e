package dev.worldstore.internal.folder;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Checks a large world in the background, on a tenth of a core and in short transactions. It goes
 * on where the last opening left off, and rests for a day or a week after each full round.
 */
final class BackgroundCheck {
  private static final Duration START_DELAY = Duration.ofSeconds(5);
  private static final Duration BURST = Duration.ofMillis(50);
  private static final int REST_PER_WORK = 9;
  private static final long WHOLE_BYTES = 64 << 20;
  private static final long HUGE_BYTES = 1 << 30;
  private static final int ROWS_A_STEP = 64;

  private final SlotFolder folder;
  private final Clock clock;
  private final SlotNotes notes;
  private final Task bursts = new Task(Threads.MAINTENANCE, this::run);
  private volatile Notes.@Nullable CheckProgress unfinished;

  BackgroundCheck(SlotFolder folder, Clock clock, SlotNotes notes) {
    this.folder = folder;
    this.clock = clock;
    this.notes = notes;
  }

  void start() {
    if (folder.database().bytes() > Checkup.SMALL_BYTES) {
      bursts.runWithin(START_DELAY);
    }
  }

  void stop(Deadline deadline) {
    bursts.stop(deadline);
    Notes.CheckProgress reached = unfinished;
    if (reached != null) {
      notes.edit(kept -> kept.checkProgress(reached));
    }
  }

  void run() {
    long bytes = folder.database().bytes();
    Duration rest = Duration.ofDays(bytes > HUGE_BYTES ? 7 : 1);
    Notes.CheckProgress from = unfinished != null ? unfinished : Notes.read(folder).checkProgress();
    long age = clock.millis() - from.finishedAt();
    if (age >= 0 && age < rest.toMillis()) {
      bursts.runWithin(rest.minusMillis(age));
      return;
    }
    long start = System.nanoTime();
    unfinished = null;
    try {
      // Only one transaction can check the pages and the totals, and for these worlds it is short.
      Findings findings =
          bytes <= WHOLE_BYTES
              ? new FileCheck(folder)
                  .run(folder.database(), Verifier.Depth.QUICK, bursts::isStopped)
              : burst(from);
      if (!findings.isSound()) {
        report(findings.summary());
      } else if (unfinished != null) {
        rest = Duration.ofNanos(REST_PER_WORK * (System.nanoTime() - start));
      } else if (!bursts.isStopped()) {
        notes.edit(
            kept ->
                kept.checkProgress(new Notes.CheckProgress(clock.millis(), 0, Inspection.START)));
      }
    } catch (WorldStoreException.Damaged e) {
      report(String.valueOf(e.getMessage()));
    } catch (WorldStoreException | CancellationException e) {
      if (!bursts.isStopped()) {
        LoggerFactory.getLogger("dev.worldstore")
            .warn("{}: the background check failed: {}", folder.path(), e.getMessage());
      }
    }
    bursts.runWithin(rest);
  }

  /** Checks rows for a short while, and notes where it stopped if that was before the end. */
  Findings burst(Notes.CheckProgress from) {
    Findings findings = new Findings();
    Inspection.Table[] tables = Inspection.Table.values();
    int table = from.table();
    long position = from.position();
    try (SqliteInspection file = SqliteInspection.open(folder.database(), () -> false)) {
      Inspection.Sink sink = Verifier.rowByRow(file, findings);
      for (Deadline end = Deadline.after(BURST);
          table < tables.length && findings.isSound() && !end.hasPassed(); ) {
        position = file.scan(tables[table], position, ROWS_A_STEP, sink);
        if (position == Inspection.END) {
          table++;
          position = Inspection.START;
        }
      }
    }
    unfinished =
        table < tables.length && findings.isSound()
            ? new Notes.CheckProgress(from.finishedAt(), table, position)
            : null;
    return findings;
  }

  private void report(String what) {
    notes.reportDamage(
        "The background check found damage, which the next opening deals with. " + what, null);
  }
}
