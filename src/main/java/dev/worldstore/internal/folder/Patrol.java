package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Checks a large world in the background, on a tenth of a core and in short transactions. It goes
 * on where the last opening left off, and rests once it has been all the way round.
 */
final class Patrol {
  private static final long START_MILLIS = 5000;
  private static final long WHOLE_BYTES = 64 << 20;
  private static final long HUGE_BYTES = 1 << 30;
  private static final int ROWS_A_STEP = 64;
  private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int REST_PER_WORK = 9;

  private final WorldState world;
  private final SlotFolder folder;
  private final Consumer<Consumer<Notes>> notes;
  private final Errand errand = new Errand(this::run);

  Patrol(WorldState world, SlotFolder folder, Consumer<Consumer<Notes>> notes) {
    this.world = world;
    this.folder = folder;
    this.notes = notes;
  }

  void start(Engine engine) {
    engine.beforeClose(errand::stop);
    if (folder.database().bytes() > Checkup.SMALL_BYTES) {
      errand.schedule(START_MILLIS);
    }
  }

  void run() {
    long bytes = folder.database().bytes();
    long rest = TimeUnit.DAYS.toMillis(bytes > HUGE_BYTES ? 7 : 1);
    Notes.Patrol last = Notes.read(folder).patrol();
    long age = world.settings().clock().millis() - last.finishedAt();
    if (age >= 0 && age < rest) {
      errand.schedule(rest - age);
      return;
    }
    try {
      // Only one transaction can check the pages and the totals, and for these it is short.
      Findings findings =
          bytes <= WHOLE_BYTES
              ? new FileCheck(folder)
                  .run(folder.database(), Verifier.Depth.QUICK, errand::isStopped)
              : walk(last);
      if (!findings.isSound()) {
        report(findings.summary());
      } else if (!errand.isStopped()) {
        long now = world.settings().clock().millis();
        notes.accept(kept -> kept.patrol(new Notes.Patrol(now, 0, Inspection.START)));
      }
    } catch (WorldStoreException.Damaged e) {
      report(String.valueOf(e.getMessage()));
    } catch (WorldStoreException | CancellationException e) {
      if (!errand.isStopped()) {
        LoggerFactory.getLogger("dev.worldstore")
            .warn("World {}: the background check failed: {}", world.slot(), e.getMessage());
      }
    }
    errand.schedule(rest);
  }

  Findings walk(Notes.Patrol from) {
    Findings findings = new Findings();
    Inspection.Table[] tables = Inspection.Table.values();
    int table = from.table();
    long position = from.position();
    try (SqliteInspection file = SqliteInspection.open(folder.database(), () -> false)) {
      Inspection.Sink sink = Verifier.rowByRow(file, findings);
      long burstStart = System.nanoTime();
      while (table < tables.length && findings.isSound() && !errand.isStopped()) {
        position = file.scan(tables[table], position, ROWS_A_STEP, sink);
        if (position == Inspection.END) {
          table++;
          position = Inspection.START;
        }
        long worked = System.nanoTime() - burstStart;
        if (worked >= BURST_NANOS) {
          file.pause(() -> rest(REST_PER_WORK * worked));
          burstStart = System.nanoTime();
        }
      }
    }
    if (errand.isStopped()) {
      Notes.Patrol reached = new Notes.Patrol(from.finishedAt(), table, position);
      notes.accept(kept -> kept.patrol(reached));
    }
    return findings;
  }

  private void rest(long nanos) {
    long end = System.nanoTime() + nanos;
    while (!errand.isStopped() && end - System.nanoTime() > 0) {
      LockSupport.parkNanos(2 * BURST_NANOS);
    }
  }

  private void report(String what) {
    world
        .notifier()
        .warn(
            new Warning(
                Warning.Kind.DAMAGE_FOUND,
                "The background check found damage, which the next opening deals with. " + what,
                null));
  }
}
