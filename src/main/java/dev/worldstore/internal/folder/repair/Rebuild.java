package dev.worldstore.internal.folder.repair;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.maintenance.JournalWalk;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.world.BuildingCare;
import dev.worldstore.internal.world.OpenWorld;
import dev.worldstore.internal.world.SavedState;
import dev.worldstore.internal.world.WorldOwner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Makes a world's file from a base and a journal, through the ordinary queue and writer. */
final class Rebuild {
  private static final Settings SETTINGS =
      Settings.DEFAULTS.withQueueBytes(8 << 20).withCacheBytes(8 << 20);

  private Rebuild() {}

  /**
   * Turns a base's file into the world at the end of a route, and verifies it.
   *
   * @param replaced the file that the result will replace, whose record ids must not come again
   * @param notes they have the settings, if that file cannot tell
   */
  static Head run(
      Base base,
      Journal journal,
      Journal.Route route,
      ReadableParts replaced,
      Notes notes,
      SqliteFile target) {
    if (!route.legs().isEmpty()) {
      replay(journal, route, target);
    }
    carryOver(replaced, notes, target);
    return FileCheck.requireWhole(target, "What " + base + " leads to");
  }

  private static void replay(Journal journal, Journal.Route route, SqliteFile target) {
    try (Storage storage = SqliteStorage.forWriting(target, () -> {})) {
      SavedState saved = SqliteStorage.inspect(target, SavedState::read);
      WorldOwner owner =
          new WorldOwner(
              "replay",
              settings(journal.own()),
              storage,
              saved,
              true,
              new Notifier("replay", List.of()),
              BuildingCare.FACTORY);
      try (World world = new OpenWorld(owner)) {
        keepStoredIds(route.lastNames(), owner, saved.blockNames());
        Map<Integer, String> names = new HashMap<>(route.firstNames());
        Mark mark = saved.head().mark();
        for (Journal.Leg leg : route.legs()) {
          Mark start = mark;
          JournalReader reader = new JournalReader(names);
          mark =
              journal.read(
                  leg,
                  rows -> commitAll(new JournalWalk(rows, reader), start, leg.to(), owner, world));
          names.putAll(reader.blockNames());
        }
      }
      if (!SqliteStorage.inspect(target, StorageReader::head).mark().equals(route.end())) {
        throw new WorldStoreException.Damaged(
            "Replaying the journal to revision "
                + route.end().revision()
                + " gave other contents than it says");
      }
    }
  }

  private static Mark commitAll(
      JournalWalk walk, Mark start, long revision, WorldOwner owner, World world) {
    Replay replay = owner.replay(walk.reader()::blockName);
    Mark[] last = {start};
    walk.follow(
        last[0],
        revision,
        entry -> {
          if (entry.mark().revision() <= revision) {
            Mutation change = replay.translate(entry);
            // The writer would try a failing batch for ever, and a commit would wait for it.
            if (world.stats().queuedBytes() + 2 * change.bytes()
                > world.stats().queueLimitBytes() / 2) {
              world.flush();
            }
            replay.commit(entry, change);
            last[0] = entry.mark();
          }
        });
    if (last[0].revision() != revision) {
      throw new WorldStoreException.Damaged(String.valueOf(walk.failure()));
    }
    return last[0];
  }

  /** A world that keeps no history gets none from a replay. */
  private static Settings settings(ReadableParts source) {
    Head head = source.head();
    return head != null && head.historyFloor() == head.revision()
        ? SETTINGS.withJournal(JournalWriter.Mode.REDO_ONLY)
        : SETTINGS;
  }

  /** An open world holds stored ids in memory, so its repaired file must use the same ones. */
  private static void keepStoredIds(
      Map<Integer, String> names, WorldOwner owner, Map<Integer, String> saved) {
    int last = names.keySet().stream().mapToInt(id -> id).max().orElse(0);
    String unused = UUID.randomUUID() + ":";
    Replay ids = owner.replay(id -> names.getOrDefault(id, unused + id));
    for (int id = 1; id <= last; id++) {
      if (!saved.containsKey(id)) {
        // Ids are given out lowest first, and a name that no change uses is never saved.
        ids.ownId(id);
      }
    }
  }

  /** Keeps what the journal does not hold. */
  private static void carryOver(ReadableParts replaced, Notes notes, SqliteFile target) {
    try (Storage storage = SqliteStorage.forWriting(target, () -> {});
        StorageWriter db = storage.write()) {
      Head head = db.head();
      Head old = replaced.head();
      if (old != null) {
        long lastId = Math.max(old.usage().lastId(), head.usage().lastId());
        db.putHead(head.withUsage(old.usage().withLastId(lastId)));
      }
      // The base may be from before a promotion, or a change of the history's retention.
      if (Objects.equals(notes.worldId(), db.meta().get(MetaKeys.WORLD_ID))) {
        notes.settings().forEach((key, value) -> db.putMeta(key, value.isEmpty() ? null : value));
      }
      Notes.SETTINGS.stream().filter(replaced::lacks).forEach(key -> db.putMeta(key, null));
      boolean samePoint = old != null && old.mark().equals(head.mark());
      replaced
          .meta()
          .forEach(
              (key, value) -> {
                if ((samePoint && !key.equals(MetaKeys.WORLD_ID)) || Notes.SETTINGS.contains(key)) {
                  db.putMeta(key, value);
                }
              });
      db.commit();
    }
  }
}
