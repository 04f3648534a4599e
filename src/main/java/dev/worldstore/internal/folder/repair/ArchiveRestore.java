package dev.worldstore.internal.folder.repair;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a world from an archive, as a repair does from the slot's own backups and segments. The
 * caller holds the lock of the slot that it is for.
 */
public final class ArchiveRestore implements AutoCloseable {
  private record Built(SqliteFile file, Base base, long revision) {}

  private final SlotFolder folder;
  private final Clock clock;
  private final Replacement replacement;
  private final ArchiveDownload download;
  private final Journal journal;
  private final List<BackupFile> bases;
  private final SortedSet<String> problems;

  /** Downloads the archive's notes and segments. */
  public static ArchiveRestore open(ObjectStore store, SlotFolder folder, Clock clock) {
    Replacement replacement = new Replacement(folder, clock);
    try {
      return new ArchiveRestore(store, folder, clock, replacement);
    } catch (RuntimeException e) {
      replacement.close();
      throw e;
    }
  }

  private ArchiveRestore(
      ObjectStore store, SlotFolder folder, Clock clock, Replacement replacement) {
    this.folder = folder;
    this.clock = clock;
    this.replacement = replacement;
    download = new ArchiveDownload(store, new SlotFolder(Replacement.home(replacement.newFile())));
    journal = new Journal(download.folder(), ReadableParts.nothing());
    problems = journal.problems();
    // Without the notes, a backup beyond the segments may be one that a restore has left behind.
    long last = journal.lastRevision();
    boolean trusted = download.notes().worldId() != null || last < 0;
    bases =
        download.listing().bases().stream()
            .filter(backup -> trusted || backup.revision() <= last)
            .toList();
  }

  private long lastRevision() {
    return Math.max(journal.lastRevision(), bases.isEmpty() ? -1 : bases.get(0).revision());
  }

  public Outcome toNewest() {
    Built built = build(lastRevision(), false);
    if (built == null) {
      throw new WorldStoreException.Damaged(
          "No revision can be rebuilt from the archive. Nothing was changed." + problemsText());
    }
    return install(built, lastRevision());
  }

  public Outcome toRevision(long revision) {
    Built built = build(revision, true);
    if (built == null) {
      throw new WorldStoreException.NotFound(
          "The archive does not reach revision "
              + revision
              + ": it ends at revision "
              + lastRevision()
              + ", and has backups of revisions "
              + bases.stream().map(BackupFile::revision).toList()
              + "."
              + problemsText());
    }
    return install(built, revision);
  }

  public Outcome toTime(Instant time) {
    OptionalLong revision = journal.revisionAt(time, bases, download.notes().origin());
    Built built = revision.isEmpty() ? null : build(revision.getAsLong(), true);
    if (built == null) {
      throw Restore.unreachable(time, bases);
    }
    return install(built, built.revision);
  }

  /** Checks every file, and that they lead to the last revision. */
  public Findings verify() {
    Built built = build(lastRevision(), false);
    Findings findings =
        built == null
            ? new Findings()
            : FileCheck.verify(new SlotFolder(Replacement.home(built.file)));
    if (built == null || built.revision < lastRevision()) {
      findings.add(
          Care.Problem.Kind.LOST,
          "The archive ends at revision "
              + lastRevision()
              + (built == null
                  ? ", but no revision can be rebuilt"
                  : ", but can be restored only up to " + built.revision));
    }
    for (SegmentList.Live segment : download.listing().segments().live()) {
      attempt(
          () -> {
            SegmentFile.open(download.folder(), segment.name()).close();
            return segment;
          });
    }
    for (BackupFile listed : download.listing().backups()) {
      attempt(() -> download.check(listed));
    }
    problems.forEach(problem -> findings.add(Care.Problem.Kind.DAMAGED, problem));
    return findings;
  }

  /** Builds a revision from the newest base that leads there or, if not exact, towards there. */
  private @Nullable Built build(long revision, boolean exact) {
    for (BackupFile listed : bases) {
      if (exact ? journal.mayLead(listed.revision(), revision) : listed.revision() <= revision) {
        Built built = attempt(() -> from(Base.of(download.backup(listed)), revision, exact));
        if (built != null) {
          return built;
        }
      }
    }
    Notes notes = download.notes();
    return notes.worldId() != null && journal.beginsEmpty()
        ? attempt(() -> from(Base.empty(notes.origin()), revision, exact))
        : null;
  }

  private @Nullable Built from(Base base, long revision, boolean exact) {
    Map<Integer, String> names = base.names(replacement);
    Journal.Route route = journal.route(base.mark(), names, revision);
    if ((exact && route.end().revision() != revision)
        || (route.legs().isEmpty() && journal.contradicts(base.mark(), names))) {
      base.discard();
      return null;
    }
    SqliteFile file = base.file(replacement);
    Rebuild.run(base, journal, route, journal.own(), download.notes(), file);
    return new Built(file, base, route.end().revision());
  }

  private <R> @Nullable R attempt(Supplier<@Nullable R> work) {
    try {
      return work.get();
    } catch (WorldStoreException.Damaged e) {
      problems.add(String.valueOf(e.getMessage()));
      return null;
    }
  }

  private String problemsText() {
    return problems.stream().map(problem -> " " + problem + ".").collect(Collectors.joining());
  }

  /** A crash between the steps leaves a whole world, the old or the new, without its backups. */
  private Outcome install(Built built, long wanted) {
    List<BackupFile> all = download.listing().backups();
    // With the newest one, the slot goes on numbering its backups where the archive is.
    all.stream().limit(1).forEach(newest -> attempt(() -> download.backup(newest)));
    List<BackupFile> abandoned =
        all.stream()
            .filter(backup -> !bases.contains(backup) || backup.revision() > built.revision)
            .toList();
    Notes notes = download.notes();
    notes.partFromArchive(download.listing().segments().lastNumber(), built.revision);
    notes.restored(true);
    Path aside;
    try {
      Path holder = null;
      if (Files.exists(folder.backups())) {
        holder = Replacement.setAside(folder, Replacement.home(replacement.newFile()), clock);
        Folders.move(folder.backups(), new SlotFolder(holder).backups());
      }
      // The game may have handed out ids that never reached the archive.
      long lastId = UsedIds.highest(null, null, clock);
      aside = replacement.commit(built.file, notes, abandoned, lastId);
      Folders.move(download.folder().backups(), folder.backups());
      if (aside == null) {
        aside = holder;
      } else if (holder != null) {
        Folders.move(new SlotFolder(holder).backups(), new SlotFolder(aside).backups());
        Folders.sync(aside);
        Folders.discard(holder);
      }
    } catch (IOException e) {
      throw Folders.failure("The backups cannot be replaced", folder.path(), e);
    }
    Segments.follow(folder, true);
    long lost = wanted - built.revision;
    String summary =
        "The world was restored to revision "
            + built.revision
            + " and verified, from "
            + built.base.leadingTo(built.revision)
            + "."
            + (lost == 0 ? "" : " " + new Loss(wanted, built.revision, 0, Set.of()))
            + problemsText();
    return new Outcome(built.revision, lost == 0, lost, Optional.empty(), Optional.empty(), summary)
        .withSetAside(aside);
  }

  @Override
  public void close() {
    replacement.close();
  }
}
