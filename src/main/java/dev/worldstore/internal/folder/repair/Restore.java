package dev.worldstore.internal.folder.repair;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.util.Folders;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Returns a world to an earlier point. The caller holds the slot's lock. */
public final class Restore {
  private record Built(SqliteFile file, Base base, long revision) {}

  private final SlotFolder folder;
  private final ReadableParts current;
  private final Replacement replacement;
  private final List<BackupFile> backups;

  private Restore(SlotFolder folder, ReadableParts current, Replacement replacement, Clock clock) {
    this.folder = folder;
    this.current = current;
    this.replacement = replacement;
    backups = new Backups(folder, clock).list();
  }

  public static Outcome toBackup(SlotFolder folder, String name, Clock clock) {
    return run(folder, clock, restore -> restore.named(name));
  }

  public static Outcome toRevision(SlotFolder folder, long revision, Clock clock) {
    Limits.range("The revision", revision, 0, Long.MAX_VALUE);
    return run(
        folder, clock, restore -> restore.found(restore.at(revision), "revision " + revision));
  }

  public static Outcome toTime(SlotFolder folder, Instant time, Clock clock) {
    return run(folder, clock, restore -> restore.found(restore.at(time), "the time " + time));
  }

  private static Outcome run(SlotFolder folder, Clock clock, Function<Restore, Built> build) {
    try (Replacement replacement = new Replacement(folder, clock)) {
      Restore restore;
      Built built;
      Head before;
      List<String> gameTables;
      try (ReadableParts current = ReadableParts.of(folder)) {
        restore = new Restore(folder, current, replacement, clock);
        built = build.apply(restore);
        before = current.head();
        gameTables = current.gameTables();
      }
      long replayed = built.revision - built.base.mark().revision();
      String summary =
          "The world was restored to revision "
              + built.revision
              + (before == null ? "" : " (it was at " + before.revision() + ")")
              + ", from "
              + built.base
              + (replayed == 0 ? "." : " and " + Repair.changes(replayed) + " of the journal.")
              + (gameTables.isEmpty()
                  ? ""
                  : " The game's own tables are as "
                      + built.base
                      + " has them: "
                      + String.join(", ", gameTables)
                      + ".");
      long lastId = UsedIds.highest(before, DurableMark.read(folder), clock);
      return new Outcome(built.revision, true, 0, Optional.empty(), Optional.empty(), summary)
          .withSetAside(replacement.commit(built.file, restore.abandoned(built), lastId));
    }
  }

  private Built named(String name) {
    BackupFile backup =
        backups.stream()
            .filter(file -> file.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new WorldStoreException.NotFound(
                        "There is no backup '" + name + "' in " + folder.backups()));
    if (backup.header().format() == Format.VERSION) {
      return build(Base.of(backup), current, backup.revision());
    }
    // The next opening upgrades an older format.
    return replacement.make(
        file -> {
          backup.unpack(file);
          FileCheck.requireWhole(file, "Backup " + name);
          return new Built(file, Base.of(backup), backup.revision());
        });
  }

  private Built build(Base base, ReadableParts journal, long revision) {
    return replacement.make(
        file -> {
          Rebuild.run(base, journal, revision, current, file);
          return new Built(file, base, revision);
        });
  }

  /** Tries the world's own journal, then those in later backups, which may reach further back. */
  private @Nullable Built at(long revision) {
    List<Base> bases = new ArrayList<>(Base.all(backups, Notes.read(folder), current));
    bases.removeIf(base -> current.contradicts(base.mark()));
    Built built = replayed(bases, current, revision);
    for (int i = bases.size() - 1; built == null && i >= 0; i--) {
      BackupFile later = bases.get(i).backup();
      if (later != null && later.revision() > revision) {
        built = replayedFrom(later, bases, revision);
      }
    }
    return built;
  }

  private @Nullable Built replayedFrom(BackupFile later, List<Base> bases, long revision) {
    SqliteFile file = replacement.newFile();
    try {
      later.unpack(file);
      try (ReadableParts journal = ReadableParts.of(file)) {
        return replayed(bases, journal, revision);
      }
    } catch (WorldStoreException.Damaged e) {
      return null;
    } finally {
      Folders.discard(Replacement.home(file));
    }
  }

  private @Nullable Built replayed(List<Base> bases, ReadableParts journal, long revision) {
    for (Base base : bases) {
      Mark start = base.mark();
      // Only the journal can tell that the world began empty, and not as an import.
      boolean usable = base.backup() != null || start.equals(journal.markAt(0));
      if (usable
          && start.revision() <= revision
          && journal.reach(start, revision).revision() >= revision) {
        Built built = ReadableParts.attempt(() -> build(base, journal, revision));
        if (built != null) {
          return built;
        }
      }
    }
    return null;
  }

  private @Nullable Built at(Instant time) {
    Inspection file = current.file();
    Head head = current.head();
    OptionalLong revision =
        file == null || head == null
            ? null
            : ReadableParts.attempt(() -> revisionAt(file, head, time));
    Built built = revision == null || revision.isEmpty() ? null : at(revision.getAsLong());
    for (BackupFile backup : backups) {
      if (built == null && backup.isBase() && !backup.time().isAfter(time)) {
        built = ReadableParts.attempt(() -> build(Base.of(backup), current, backup.revision()));
      }
    }
    return built;
  }

  /** Returns the revision before the first change later than a time, if the journal can tell. */
  private OptionalLong revisionAt(Inspection file, Head head, Instant time) {
    long floor = Math.min(head.historyFloor(), head.redoFloor());
    long revision = floor;
    boolean later = false;
    while (!later && revision < head.revision()) {
      ChangeLog row = JournalReader.changesAt(file.db(), revision + 1);
      while (!later && revision < row.lastRevision()) {
        later = Instant.ofEpochMilli(row.stamp(revision + 1).time()).isAfter(time);
        revision += later ? 0 : 1;
      }
    }
    // Nothing is known of the times up to the floor, except that they precede the last save.
    Instant known =
        floor == 0
            ? MetaKeys.created(current.meta())
            : Instant.ofEpochMilli(head.usage().lastSaved());
    return revision > floor || !time.isBefore(known)
        ? OptionalLong.of(revision)
        : OptionalLong.empty();
  }

  private Built found(@Nullable Built built, String what) {
    if (built != null) {
      return built;
    }
    Head head = current.head();
    String held =
        backups.stream()
            .filter(BackupFile::isBase)
            .map(backup -> Long.toString(backup.revision()))
            .collect(Collectors.joining(", "));
    throw new WorldStoreException.NotFound(
        "Backups and journal do not reach "
            + what
            + (head == null ? "" : ": the world is at revision " + head.revision())
            + (held.isEmpty() ? "; it has no backups" : "; its backups are of revisions " + held));
  }

  private List<BackupFile> abandoned(Built built) {
    BackupFile base = built.base.backup();
    if (base == null || base.isOnTimeline()) {
      return backups.stream()
          .filter(backup -> !backup.isOnTimeline() || backup.revision() > built.revision)
          .toList();
    }
    try (ReadableParts restored = ReadableParts.of(built.file)) {
      return backups.stream()
          .filter(backup -> !backup.mark().equals(restored.markAt(backup.revision())))
          .toList();
    }
  }
}
