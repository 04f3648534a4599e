package dev.worldstore.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.folder.repair.Outcome;
import dev.worldstore.internal.folder.repair.Repair;
import dev.worldstore.internal.folder.repair.Replacement;
import dev.worldstore.internal.folder.repair.Restore;
import dev.worldstore.internal.folder.repair.Salvage;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.Backend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Verifies, backs up, restores, repairs and upgrades a slot without opening its world. */
public final class ClosedCare implements SlotCare {
  private final Supplier<SlotFolder> existing;
  private final Backend saves;
  private final Consumer<Path> copier;
  private final Clock clock = Clock.systemUTC();

  /** {@code existing} gives the slot's folder, or throws if it holds no world. */
  public ClosedCare(Supplier<SlotFolder> existing, Backend saves, Consumer<Path> copier) {
    this.existing = existing;
    this.saves = saves;
    this.copier = copier;
  }

  @Override
  public Care.Report verify() {
    return FileCheck.verify(existing.get());
  }

  @Override
  public Care.Backup backup(String label) {
    return new Backups(existing.get(), clock).take(Backups.Reason.MANUAL, label, () -> false);
  }

  @Override
  public List<Care.Backup> backups() {
    return List.copyOf(new Backups(existing.get(), clock).list());
  }

  @Override
  public void copyTo(Path saves) {
    copier.accept(saves);
  }

  @Override
  public Result restore(String backup) {
    return locked(folder -> Restore.toBackup(folder, backup, clock));
  }

  @Override
  public Result restore(long revision) {
    return locked(folder -> Restore.toRevision(folder, revision, clock));
  }

  @Override
  public Result restore(Instant time) {
    return locked(folder -> Restore.toTime(folder, time, clock));
  }

  @Override
  public Result repair() {
    return locked(
        folder -> {
          Findings findings = examine(folder);
          if (findings.isSound()) {
            return new Outcome(
                findings.revision().orElse(0),
                true,
                0,
                Optional.empty(),
                Optional.empty(),
                findings.summary() + " Nothing was changed.");
          }
          Outcome outcome = Repair.closed(folder, findings, clock);
          if (Files.isDirectory(folder.backups())) {
            Checkup.ensureBase(folder, clock);
          }
          return outcome;
        });
  }

  @Override
  public Upgrade upgrade(UpgradeProgress progress) {
    // A world that is already current may be open in a game, so its lock is not taken.
    return SqliteStorage.formatOf(existing.get().database()) == Format.VERSION
        ? rehearseUpgrade(progress)
        : locked(folder -> FormatUpgrade.run(folder, progress, clock));
  }

  @Override
  public Upgrade rehearseUpgrade(UpgradeProgress progress) {
    return FormatUpgrade.rehearse(existing.get(), progress);
  }

  @Override
  public Result salvage(String newSlot) {
    SlotFolder folder = existing.get();
    Findings findings = examine(folder);
    AtomicReference<Outcome> outcome = new AtomicReference<>();
    saves.createFrom(
        newSlot, storage -> outcome.set(Salvage.into(storage, folder, findings, clock)));
    return requireNonNull(outcome.get());
  }

  /**
   * Damage can make a world look foreign or newer. Opening must refuse it, but someone who asks for
   * a repair is believed, unless the file or the notes show that a newer release did write it.
   */
  private static Findings examine(SlotFolder folder) {
    try {
      return FileCheck.verify(folder);
    } catch (WorldStoreException.UnsupportedFormat e) {
      int noted = Notes.read(folder).format();
      if (noted == 0 || noted > Format.VERSION || migratedTo(folder) > Format.VERSION) {
        throw e;
      }
      Findings findings = new Findings();
      findings.add(Care.Problem.Kind.DAMAGED, String.valueOf(e.getMessage()));
      return findings;
    }
  }

  private static int migratedTo(SlotFolder folder) {
    try (SqliteInspection file = SqliteInspection.openLeniently(folder.database())) {
      return file.migratedTo();
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      return 0;
    }
  }

  private <R> R locked(Function<SlotFolder, R> work) {
    SlotFolder folder = existing.get();
    SlotLock lock = SlotLock.take(folder.path());
    try {
      Replacement.recover(folder, clock);
      return work.apply(folder);
    } finally {
      lock.close();
    }
  }
}
