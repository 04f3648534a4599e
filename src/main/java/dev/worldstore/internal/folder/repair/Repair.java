package dev.worldstore.internal.folder.repair;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.GameTables;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Rebuilds a damaged world, by the first of these that works: a backup and the whole journal; the
 * state, if that is whole, with what is left of the journal; a backup and the journal up to its
 * first damage. The caller holds the slot's lock.
 */
public final class Repair {
  private record Built(SqliteFile file, Head head, String how) {}

  private final SlotFolder folder;
  private final Findings damage;
  private final ReadableParts parts;
  private final Journal journal;
  private final Replacement replacement;
  private final List<BackupFile> backups;
  private final Set<BackupFile> otherTimelines = new HashSet<>();
  private final List<String> passedOver = new ArrayList<>();
  private final long durableRevision;
  private final long lastId;
  private final SortedSet<String> tablesNotKept = new TreeSet<>();
  private boolean triedState;

  private Repair(
      SlotFolder folder,
      Findings damage,
      ReadableParts parts,
      Replacement replacement,
      Clock clock) {
    this.folder = folder;
    this.damage = damage;
    this.parts = parts;
    this.replacement = replacement;
    journal = new Journal(folder, parts);
    backups = new Backups(folder, clock).list();
    DurableMark mark = DurableMark.read(folder);
    String worldId = parts.meta().get(MetaKeys.WORLD_ID);
    Head head = parts.head();
    DurableMark own = mark != null && (worldId == null || mark.isOf(worldId)) ? mark : null;
    // The segments may be behind, so alone they cannot tell that nothing is lost.
    durableRevision =
        head == null && own == null
            ? -1
            : Math.max(journal.lastRevision(), own == null ? -1 : own.mark().revision());
    lastId = UsedIds.highest(head, own, clock);
  }

  /** Repairs a closed world, or throws {@link WorldStoreException.Damaged} and changes nothing. */
  public static Outcome closed(SlotFolder folder, Findings damage, Clock clock) {
    try (Replacement replacement = new Replacement(folder, clock)) {
      Repair repair;
      Built built;
      try (ReadableParts parts = ReadableParts.of(folder)) {
        repair = new Repair(folder, damage, parts, replacement, clock);
        built = repair.build();
      }
      repair.keepGameTables(built);
      Path aside = replacement.commit(built.file, repair.abandoned(built.head), repair.lastId);
      Segments.follow(folder, true);
      return repair.outcome(built).withSetAside(aside);
    }
  }

  /**
   * Repairs an open world in place, on its writer's thread. The changes in its queue follow its
   * head, so only a repair that reaches that will do.
   */
  public static Outcome open(
      SlotFolder folder, Findings damage, Storage storage, WorldReader reader, Clock clock) {
    try (Replacement replacement = new Replacement(folder, clock)) {
      Repair repair;
      Built built;
      try (ReadableParts parts = ReadableParts.of(folder.database())) {
        repair = new Repair(folder, damage, parts, replacement, clock);
        built = repair.build();
      }
      repair.keepGameTables(built);
      if (!built.head.mark().equals(reader.head().mark())) {
        throw new WorldStoreException.Damaged(
            "Backups and journal reach only revision " + built.head.revision());
      }
      storage.reset();
      Path aside = replacement.overwrite(built.file);
      reader.saved(built.head);
      return repair.outcome(built).withSetAside(aside);
    }
  }

  private void keepGameTables(Built built) {
    tablesNotKept.addAll(
        GameTables.carryOver(folder.database(), built.file, Notes.read(folder).gameTables()));
  }

  private Built build() {
    Head head = parts.head();
    long ownRevision = head == null ? -1 : head.revision();
    for (Base base : bases()) {
      if (parts.contradicts(base.mark())) {
        if (base.backup() != null) {
          otherTimelines.add(base.backup());
        }
        continue;
      }
      Journal.Route route =
          attempt(
              base.toString(),
              () -> journal.route(base.mark(), base.names(replacement), Long.MAX_VALUE));
      if (route != null) {
        long reach = route.end().revision();
        boolean stateIsNoWorse = reach < ownRevision || (reach == ownRevision && damage.isWhole());
        Built built = stateIsNoWorse ? fromState() : null;
        // The empty world with nothing replayed is a recovery only of a world that was empty.
        if (built == null && (base.backup() != null || reach > 0 || wasEmpty())) {
          built = attempt(base.toString(), () -> fromBase(base, route));
        }
        if (built != null) {
          return built;
        }
      }
      base.discard();
    }
    Built built = fromState();
    if (built == null) {
      throw nothingToRecoverFrom();
    }
    return built;
  }

  /** A file that has only lost its log is a base too, if the segments lead on from it. */
  private List<Base> bases() {
    List<Base> bases = new ArrayList<>(Base.all(backups, Notes.read(folder), parts));
    Head head = parts.head();
    if (head != null && damage.isWhole() && journal.lastRevision() > head.revision()) {
      int newer =
          (int) bases.stream().filter(base -> base.mark().revision() > head.revision()).count();
      if (journal.mayLead(head.revision(), head.revision() + 1)) {
        bases.add(newer, Base.of(folder.database(), head.mark()));
      }
    }
    return bases;
  }

  private boolean wasEmpty() {
    DurableMark mark = DurableMark.read(folder);
    return durableRevision == 0 && (mark == null || mark.mark().equals(Mark.START));
  }

  private Built fromBase(Base base, Journal.Route route) {
    SqliteFile file = base.file(replacement);
    Head head = Rebuild.run(base, journal, route, parts, Notes.read(folder), file);
    return new Built(file, head, "It was rebuilt from " + base.leadingTo(head.revision()));
  }

  private @Nullable Built fromState() {
    Head head = parts.head();
    SqliteInspection source = parts.file();
    if (triedState || head == null || source == null) {
      return null;
    }
    triedState = true;
    if (damage.isWhole()) {
      return attempt("the file", () -> replacement.make(this::asItIs));
    }
    for (boolean withJournal : List.of(true, false)) {
      Built built =
          ReadableParts.attempt(
              () -> replacement.make(file -> keepState(source, head, withJournal, file)));
      if (built != null) {
        return built;
      }
    }
    return null;
  }

  private Built asItIs(SqliteFile file) {
    Copies.compact(folder.database(), file, () -> false);
    return new Built(file, FileCheck.requireWhole(file, "The file"), "What it holds was kept");
  }

  private Built keepState(SqliteInspection source, Head old, boolean withJournal, SqliteFile file) {
    if (!source.metaIsWhole()) {
      throw new WorldStoreException.Damaged("The metadata is damaged");
    }
    Migrations.create(file);
    try (Storage storage = SqliteStorage.forWriting(file, () -> {})) {
      if (!StateCopy.run(parts, source.db().meta(), old, storage).isAllOf(old)) {
        throw new WorldStoreException.Damaged("The state is damaged");
      }
      if (withJournal) {
        JournalCopy.run(source, old, storage);
      }
    }
    return new Built(
        file,
        FileCheck.requireWhole(file, "The state"),
        "Its blocks, records and operations were whole, and were kept");
  }

  private <R> @Nullable R attempt(String what, Supplier<R> work) {
    try {
      return work.get();
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      LoggerFactory.getLogger("dev.worldstore").warn("Passing over {}: {}", what, e.getMessage());
      passedOver.add(what);
      return null;
    }
  }

  private List<BackupFile> abandoned(Head head) {
    return backups.stream()
        .filter(
            backup ->
                !backup.isOnTimeline()
                    || otherTimelines.contains(backup)
                    || backup.revision() > head.revision())
        .toList();
  }

  private Outcome outcome(Built built) {
    Loss loss = Loss.of(durableRevision, parts.head(), built.head, tablesNotKept);
    boolean salvageMayHelp = loss.revisions() > 0 && parts.file() != null && !damage.isWhole();
    String summary =
        String.format(
            Locale.ROOT,
            "The world was repaired, and is at revision %d. %s %s%s. %s%sThe damage: %s",
            built.head.revision(),
            loss,
            salvageMayHelp ? "'repair --salvage' on the replaced files may find more. " : "",
            built.how,
            damage.has(Care.Problem.Kind.CHANGED)
                ? "Whatever was changed by hand has been undone. "
                : "",
            passedOverText(),
            damage.summary());
    return new Outcome(
        built.head.revision(),
        loss.isNone(),
        loss.revisions(),
        Optional.of(damage),
        Optional.empty(),
        summary);
  }

  private String passedOverText() {
    return (passedOver.isEmpty() ? "" : "Of no use: " + String.join(", ", passedOver) + ". ")
        + journal.problems().stream().map(problem -> problem + ". ").collect(Collectors.joining());
  }

  private WorldStoreException nothingToRecoverFrom() {
    boolean others = backups.stream().anyMatch(backup -> !backup.isBase());
    return new WorldStoreException.Damaged(
        "The world is damaged, and there is nothing to recover from: no good backup of this"
            + " timeline, and no journal that reaches back to the empty world. Nothing was changed. "
            + passedOverText()
            + (others ? "'restore' can return to one of its other backups. " : "")
            + "'repair --salvage' saves what is readable into a new world. The damage: "
            + damage.summary());
  }

  static String changes(long count) {
    return count + (count == 1 ? " change" : " changes");
  }
}
