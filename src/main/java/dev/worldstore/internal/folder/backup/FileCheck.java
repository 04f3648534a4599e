package dev.worldstore.internal.folder.backup;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.CheckedJournal;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.maintenance.Verifier;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.MigratedCopy;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import java.nio.file.Files;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Verifies a world's file, and compares it with the mark and the notes of a folder. */
public final class FileCheck {
  private static final int ATTEMPTS = 3;

  private final SlotFolder folder;
  private final @Nullable DurableMark durable;
  private final Notes notes;
  private final CheckedJournal checked;

  /** Reads the mark now, so that a running game cannot get it ahead of what is checked later. */
  public FileCheck(SlotFolder folder) {
    this(folder, CheckedJournal.NONE);
  }

  FileCheck(SlotFolder folder, CheckedJournal checked) {
    this.folder = folder;
    this.checked = checked;
    durable = DurableMark.read(folder);
    notes = Notes.read(folder);
  }

  public static Findings verify(SlotFolder folder) {
    return new FileCheck(folder).run(folder.database(), Verifier.Depth.FULL, () -> false);
  }

  /** Refuses a file that is not sound in itself, and returns its head. */
  public static Head requireWhole(SqliteFile file, String what) {
    try (SqliteInspection world = SqliteInspection.open(file, () -> false)) {
      Findings findings = new Findings();
      check(file, world, Verifier.Depth.FULL, findings);
      if (!findings.isSound()) {
        throw new WorldStoreException.Damaged(what + " is damaged. " + findings.summary());
      }
      return world.db().head();
    }
  }

  /**
   * Returns whether the folder may have been copied while a game wrote to it, so that its pages may
   * be of several revisions. Neither a clean close nor a crash leaves such a folder.
   */
  public boolean mayMixRevisions(Head head) {
    if (durable == null) {
      return true;
    }
    return durable.closed()
        ? Files.exists(folder.stamp())
            || folder.database().walBytes() > 0
            || head.revision() != durable.mark().revision()
        : !wasLeftOpenInPlace();
  }

  /** Returns whether these are the very files that a game left open, and no copy of them. */
  public boolean wasLeftOpenInPlace() {
    return durable != null
        && !durable.closed()
        && durable.stamp() != OpeningStamp.NONE
        && durable.stamp() == OpeningStamp.read(folder);
  }

  /** Returns whether there is only a {@code world.db}: as a rule, a backup or a closed world. */
  public boolean isLoneFile() {
    return durable == null && folder.database().walBytes() == 0;
  }

  /** Refuses a copy that mixes revisions, for a reader, which cannot repair it. */
  public void requireOneRevision(Head head) {
    // What is set aside is known to be damaged.
    if (!folder.isSetAside() && mayMixRevisions(head)) {
      Findings findings = run(folder.database(), Verifier.Depth.FULL, () -> false);
      if (!findings.isWhole()) {
        throw new WorldStoreException.Damaged(
            "The world in "
                + folder.path()
                + " is damaged, or was copied while a game wrote to it; 'repair' mends it. "
                + findings.summary());
      }
    }
  }

  public Findings run(SqliteFile file, Verifier.Depth depth, BooleanSupplier cancelled) {
    for (int attempt = 1; ; attempt++) {
      // Without the right to write there are no locks, so a game may start and alter what is read.
      String unlocked = file.unlockedState(file.inspection());
      Findings findings = runOnce(file, depth, cancelled);
      if (findings.isSound() || !file.hasChangedSince(unlocked) || attempt == ATTEMPTS) {
        return findings;
      }
    }
  }

  private Findings runOnce(SqliteFile file, Verifier.Depth depth, BooleanSupplier cancelled) {
    Findings findings = new Findings(checked);
    try (SqliteInspection world = SqliteInspection.open(file, cancelled)) {
      check(file, world, depth, findings);
      String worldId = world.readableMeta().get(MetaKeys.WORLD_ID);
      Head head = findings.head();
      String loss = head == null ? null : loss(worldId, head);
      if (loss != null) {
        findings.add(Care.Problem.Kind.LOST, loss);
      }
      if (notes.describes(worldId, world.format())
          && !world.constantRows().equals(notes.constantRows())) {
        findings.badRow(null, "The rows of numbers or worldstore_migrations are not as they were");
      }
    } catch (WorldStoreException.Damaged e) {
      findings.badRow(null, String.valueOf(e.getMessage()));
    }
    return findings;
  }

  private static void check(
      SqliteFile file, SqliteInspection world, Verifier.Depth depth, Findings findings) {
    if (world.format() == Format.VERSION) {
      Verifier.check(world, depth, findings);
    } else {
      checkOlder(file, world, depth, findings);
    }
    if (depth != Verifier.Depth.HEAD) {
      world
          .alteredSchema()
          .forEach(item -> findings.badRow(null, "The " + item + " is missing or altered"));
    }
  }

  /** Says which durable revisions a world lacks, if it lacks any. */
  public @Nullable String loss(@Nullable String worldId, Head head) {
    if (durable == null || !durable.isOf(worldId) || durable.mark().revision() <= head.revision()) {
      return null;
    }
    return "The file is at revision "
        + head.revision()
        + ", but revision "
        + durable.mark().revision()
        + " had been saved: "
        + (durable.closed()
            ? "an older copy was put in its place"
            : "its write-ahead log was damaged or deleted, or it is an older copy");
  }

  /** Today's code reads only an older format's head, so the rest is checked in a migrated copy. */
  private static void checkOlder(
      SqliteFile file, SqliteInspection world, Verifier.Depth depth, Findings findings) {
    if (depth != Verifier.Depth.HEAD) {
      Verifier.structure(world, findings);
    }
    Verifier.check(world, Verifier.Depth.HEAD, findings);
    if (depth == Verifier.Depth.FULL && findings.isSound()) {
      try (MigratedCopy copy = MigratedCopy.temporary(file, (stage, done, total) -> {});
          SqliteInspection migrated = SqliteInspection.open(copy.file(), () -> false)) {
        Verifier.check(migrated, depth, findings);
      }
    }
  }
}
