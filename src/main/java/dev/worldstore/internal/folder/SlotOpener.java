package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.MigratedCopy;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.NativeLibraries;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.OpenWorld;
import dev.worldstore.internal.world.SavedState;
import dev.worldstore.internal.world.WorldOwner;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps of opening a world that is in a folder. */
final class SlotOpener {
  private record Loaded(SavedState state, int format) {}

  private SlotOpener() {}

  static World forWriting(
      String slot, SlotFolder folder, @Nullable WorldSpec spec, Settings given) {
    Notes known = Notes.read(folder);
    Settings settings = given.remembersBackups() ? given.withBackups(known.backups()) : given;
    ObjectStore archive = archive(folder, settings);
    SlotLock lock = SlotLock.take(folder.path());
    List<Warning> warnings;
    try {
      // Named types are loading Jackson already. If the opening ended first, a tick would wait.
      if (settings.recordTypes().isEmpty()) {
        NativeLibraries.loadAheadFor(folder.path());
        if (known.hasRecords()) {
          // The game will soon read some.
          RecordTypes.warmForAny();
        }
      }
      if (!settings.formatUpgrade()) {
        FormatUpgrade.requireCurrent(folder);
      }
      FormatUpgrade.discardLeftovers(folder);
      warnings = Checkup.run(folder, settings);
    } catch (Throwable e) {
      lock.close();
      throw e;
    }
    SqliteFile file = folder.database();
    Notifier notifier = new Notifier(slot, settings.listeners());
    // A repair has happened even if the world is then refused.
    warnings.forEach(notifier::warn);
    SlotNotes notes = new SlotNotes(folder, notifier);
    DurableMark.Keeper mark = new DurableMark.Keeper(folder);
    SqliteStorage storage =
        SqliteStorage.forWriting(
            file,
            () -> {
              try (lock) {
                notes.close();
                mark.close();
              }
            },
            notes::readFoundDamage);
    return closingOnFailure(
            storage,
            () -> {
              // A world that is refused for its spec is not upgraded. No migration alters what is
              // loaded.
              Loaded loaded =
                  SqliteStorage.inspectAnyFormat(
                      file, (db, format) -> new Loaded(SavedState.read(db), format));
              loaded.state.requireSpec(slot, spec, settings, true);
              if (loaded.format < Format.VERSION) {
                FormatUpgrade.run(folder, settings.upgradeProgress(), settings.clock());
              }
              storage.connect();
              Checkup.takeNotes(folder, settings);
              Checkup.partFromArchive(folder, notes);
              WritingCare.Files files =
                  new WritingCare.Files(folder, storage, mark, notes, archive);
              return new WorldOwner(
                  slot,
                  settings,
                  storage,
                  loaded.state,
                  true,
                  notifier,
                  (access, reader, writer, durability, metadata, compaction) ->
                      new WritingCare(
                          access,
                          reader,
                          writer,
                          durability,
                          metadata,
                          compaction,
                          files,
                          settings,
                          notifier));
            })
        .open(spec);
  }

  /** It holds nothing open until it is first used. */
  private static @Nullable ObjectStore archive(SlotFolder folder, Settings settings) {
    URI uri = settings.archive();
    if (uri == null) {
      return null;
    }
    if (!settings.backups()) {
      throw new WorldStoreException.Invalid("An archive holds backups, so they must be on");
    }
    ObjectStore store = ObjectStore.at(uri);
    ArchiveCare.requireApart(uri, folder);
    return store;
  }

  static OpenWorld forReading(String slot, SlotFolder folder, Settings settings) {
    FileCheck check = new FileCheck(folder);
    MigratedCopy copy =
        SqliteStorage.formatOf(folder.database()) < Format.VERSION
            ? MigratedCopy.temporary(folder.database(), settings.upgradeProgress())
            : null;
    SqliteFile file = copy == null ? folder.database() : copy.file();
    SqliteStorage storage =
        copy == null ? SqliteStorage.forReading(file) : SqliteStorage.forReading(copy);
    return closingOnFailure(
            storage,
            () -> {
              SavedState saved =
                  SqliteStorage.inspect(file, SavedState::read)
                      .requireSpec(slot, null, settings, false);
              // A reader cannot note that a lone file is sound, so each one would scan it anew.
              if (!check.isLoneFile()) {
                check.requireOneRevision(saved.head());
              }
              Notifier notifier = new Notifier(slot, settings.listeners());
              String loss = check.loss(saved.metadata().get(MetaKeys.WORLD_ID), saved.head());
              if (loss != null) {
                notifier.warn(new Warning(Warning.Kind.DAMAGE_FOUND, loss, null));
              }
              return new WorldOwner(
                  slot,
                  settings,
                  storage,
                  saved,
                  false,
                  notifier,
                  (access, reader, writer, durability, metadata, compaction) ->
                      new ReadingCare(access, durability, compaction, folder, settings.clock()));
            })
        .open(null);
  }

  private static WorldOwner closingOnFailure(Storage storage, Supplier<WorldOwner> load) {
    try {
      return load.get();
    } catch (Throwable e) {
      storage.close();
      throw e;
    }
  }
}
