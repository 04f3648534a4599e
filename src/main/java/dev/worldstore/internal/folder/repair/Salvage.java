package dev.worldstore.internal.folder.repair;

import dev.worldstore.Care;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.Findings;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.transfer.ContentTotals;
import dev.worldstore.internal.transfer.Contents;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Saves what is readable of a world as another. The damaged one is only read. */
public final class Salvage {
  private Salvage() {}

  /** Fills storage that has its tables and no rows. */
  public static Outcome into(Storage target, SlotFolder folder, Findings damage, Clock clock) {
    DurableMark durable = DurableMark.read(folder);
    try (ReadableParts parts = ReadableParts.of(folder)) {
      Head old = parts.head();
      SortedMap<String, String> meta = Notes.read(folder).origin();
      meta.putAll(parts.meta());
      meta.put(MetaKeys.WORLD_ID, UUID.randomUUID().toString());
      meta.putIfAbsent(MetaKeys.CREATED, Instant.ofEpochMilli(clock.millis()).toString());
      SqliteInspection file = parts.file();
      if (file == null || ReadableParts.attempt(() -> MetaKeys.spec(meta)) == null) {
        throw new WorldStoreException.Damaged(
            "Nothing can be salvaged, since "
                + (file == null ? "no table can be read. " : "the seed or the generator is lost. ")
                + damage.summary());
      }
      Head like = headLike(old, durable, clock);
      List<String> gameTables = parts.gameTables();
      StateCopy.Copied copied = StateCopy.run(parts, meta, like, target);
      Head head = recount(target);
      long lost =
          damage.has(Care.Problem.Kind.LOST) && durable != null
              ? Math.max(0, durable.mark().revision() - head.revision())
              : 0;
      boolean whole =
          copied.isAllOf(old)
              && lost == 0
              && gameTables.isEmpty()
              && file.metaIsWhole()
              && ReadableParts.attempt(file.db()::meta) != null;
      return new Outcome(
          head.revision(),
          whole,
          lost,
          Optional.of(damage),
          Optional.empty(),
          describe(head.counts(), old, copied.namesMadeUp(), whole)
              + (gameTables.isEmpty()
                  ? ""
                  : "The game's own tables were left behind: "
                      + String.join(", ", gameTables)
                      + ". ")
              + damage.summary());
    }
  }

  /**
   * Saves an open world's readable state, then lets {@code more} write to that copy, and sets it
   * aside. Returns its folder.
   */
  public static Path rescue(
      SlotFolder folder, Findings damage, Clock clock, Consumer<Storage> more) {
    try (Replacement replacement = new Replacement(folder, clock)) {
      SqliteFile file = replacement.newFile();
      Migrations.create(file);
      try (Storage storage = SqliteStorage.forWriting(file, () -> {})) {
        into(storage, folder, damage, clock);
        more.accept(storage);
      }
      return replacement.keep(file);
    }
  }

  /** Returns the revision, chain and usage that the salvaged world goes on from. */
  private static Head headLike(@Nullable Head old, @Nullable DurableMark durable, Clock clock) {
    long now = clock.millis();
    Head.Usage was = old != null ? old.usage() : new Head.Usage(now, now, 0, 0);
    Head.Usage usage = was.withLastId(UsedIds.highest(old, durable, clock));
    return old != null
        ? old.withUsage(usage)
        : new Head(durable == null ? Mark.START : durable.mark(), 0, 0, Head.Counts.ZERO, usage);
  }

  /** Damage can show one key twice, and then the copy holds fewer rows than it was given. */
  private static Head recount(Storage target) {
    try (StorageWriter db = target.write()) {
      ContentTotals totals = new ContentTotals();
      Head written = Contents.read(db, totals);
      Mark mark = new Mark(written.revision(), written.mark().chainHash(), totals.contentHash());
      Head head =
          new Head(mark, mark.revision(), mark.revision(), totals.counts(), written.usage());
      db.putHead(head);
      db.commit();
      return head;
    }
  }

  private static String describe(Head.Counts saved, @Nullable Head old, int names, boolean whole) {
    Head.Counts had = old == null ? null : old.counts();
    return "Salvaged "
        + share(saved, had, Head.Counts::editedChunks, "edited chunks, ")
        + share(saved, had, Head.Counts::storedChunks, "stored chunks, ")
        + share(saved, had, Head.Counts::records, "records and ")
        + share(saved, had, Head.Counts::operations, "operations, without their history. ")
        + (names == 0 ? "" : names + " blocks had lost their names, and are called lost:ID. ")
        + (whole ? "Nothing else was lost. " : "What could not be read is lost. ");
  }

  private static String share(
      Head.Counts saved, Head.@Nullable Counts had, ToLongFunction<Head.Counts> part, String what) {
    return part.applyAsLong(saved)
        + (had == null ? " " : " of " + part.applyAsLong(had) + " ")
        + what;
  }
}
