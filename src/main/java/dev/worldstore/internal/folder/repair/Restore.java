package dev.worldstore.internal.folder.repair;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.util.Folders;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  private final Journal journal;
  private final Replacement replacement;
  private final List<BackupFile> backups;

  private Restore(SlotFolder folder, ReadableParts current, Replacement replacement, Clock clock) {
    this.folder = folder;
    this.current = current;
    this.replacement = replacement;
    journal = new Journal(folder, current);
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
    return run(folder, clock, restore -> restore.at(time));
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
      String summary =
          "The world was restored to revision "
              + built.revision
              + (before == null ? "" : " (it was at " + before.revision() + ")")
              + ", from "
              + built.base.leadingTo(built.revision)
              + "."
              + (gameTables.isEmpty()
                  ? ""
                  : " The game's own tables are as "
                      + built.base
                      + " has them: "
                      + String.join(", ", gameTables)
                      + ".");
      long lastId = UsedIds.highest(before, DurableMark.read(folder), clock);
      BackupFile base = built.base.backup();
      boolean sameTimeline = base == null || base.isOnTimeline();
      List<BackupFile> abandoned = restore.abandoned(built);
      Notes notes = Notes.read(folder);
      notes.partFromArchive(
          SegmentList.ofAny(folder).lastNumber(),
          sameTimeline ? built.revision : restore.lastOnBothTimelines(abandoned));
      notes.restored(true);
      Path aside = replacement.commit(built.file, notes, abandoned, lastId);
      Segments.follow(folder, sameTimeline);
      return new Outcome(built.revision, true, 0, Optional.empty(), Optional.empty(), summary)
          .withSetAside(aside);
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
      return build(Base.of(backup), journal, journal.route(backup.mark(), Map.of(), 0));
    }
    // The next opening upgrades an older format.
    return replacement.make(
        file -> {
          backup.unpack(file);
          FileCheck.requireWhole(file, "Backup " + name);
          return new Built(file, Base.of(backup), backup.revision());
        });
  }

  private Built build(Base base, Journal source, Journal.Route route) {
    SqliteFile file = base.file(replacement);
    Rebuild.run(base, source, route, current, Notes.read(folder), file);
    return new Built(file, base, route.end().revision());
  }

  /** Tries the world's journal and segments, then the redo that backups of format 1 hold. */
  private @Nullable Built at(long revision) {
    List<Base> bases = new ArrayList<>(Base.all(backups, Notes.read(folder), current));
    bases.removeIf(base -> current.contradicts(base.mark()));
    Built built = replayed(bases, journal, revision);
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
      try (ReadableParts parts = ReadableParts.of(file)) {
        return replayed(bases, new Journal(folder, parts), revision);
      }
    } catch (WorldStoreException.Damaged e) {
      return null;
    } finally {
      Folders.discard(Replacement.home(file));
    }
  }

  private @Nullable Built replayed(List<Base> bases, Journal source, long revision) {
    for (Base base : bases) {
      if (source.mayLead(base.mark().revision(), revision)) {
        Journal.Route route =
            ReadableParts.attempt(
                () -> source.route(base.mark(), base.names(replacement), revision));
        if (route != null
            && route.end().revision() == revision
            && (base.backup() != null || revision > 0 || source.beginsEmpty())) {
          Built built = ReadableParts.attempt(() -> build(base, source, route));
          if (built != null) {
            return built;
          }
        }
        base.discard();
      }
    }
    return null;
  }

  private Built at(Instant time) {
    List<BackupFile> bases = backups.stream().filter(BackupFile::isBase).toList();
    Notes notes = Notes.read(folder);
    OptionalLong revision =
        journal.revisionAt(time, bases, notes.worldId() == null ? current.meta() : notes.origin());
    Built built = revision.isEmpty() ? null : at(revision.getAsLong());
    if (built == null) {
      throw unreachable(time, bases);
    }
    return built;
  }

  /** Refuses a time, and names the backups on either side of it. They are given newest first. */
  static WorldStoreException unreachable(Instant time, List<? extends Care.Backup> backups) {
    String before = "There is no backup before it";
    String after = "there is no backup after it";
    for (int i = backups.size() - 1; i >= 0; i--) {
      if (!backups.get(i).time().isAfter(time)) {
        before = "The nearest point before it is " + describe(backups.get(i));
      }
    }
    for (Care.Backup backup : backups) {
      if (backup.time().isAfter(time)) {
        after = "the nearest backup after it is " + describe(backup);
      }
    }
    return new WorldStoreException.NotFound(
        "Backups and journal do not reach the time " + time + ". " + before + "; " + after);
  }

  private static String describe(Care.Backup backup) {
    return "revision " + backup.revision() + " of " + backup.time() + " (" + backup.name() + ")";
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

  private long lastOnBothTimelines(List<BackupFile> abandoned) {
    return backups.stream()
        .filter(backup -> backup.isOnTimeline() && !abandoned.contains(backup))
        .mapToLong(BackupFile::revision)
        .max()
        .orElse(0);
  }
}
