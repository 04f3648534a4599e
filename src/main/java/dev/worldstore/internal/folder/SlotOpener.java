package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.MigratedCopy;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.Opening;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps of opening a world that is in a folder. */
final class SlotOpener {
  private record Loaded(WorldState state, int format) {}

  private SlotOpener() {}

  static World forWriting(
      String slot, SlotFolder folder, @Nullable WorldSpec spec, Settings settings) {
    Preload.once();
    SlotLock lock = SlotLock.take(folder.path());
    List<Warning> warnings;
    try {
      if (!settings.formatUpgrade()) {
        FormatUpgrade.requireCurrent(folder);
      }
      FormatUpgrade.discardLeftovers(folder);
      warnings = Checkup.run(folder, settings);
    } catch (RuntimeException | Error e) {
      lock.close();
      throw e;
    }
    SqliteFile file = folder.database();
    DurableMark.Keeper mark = new DurableMark.Keeper(folder);
    SqliteStorage storage =
        SqliteStorage.forWriting(
            file,
            () -> {
              try (lock) {
                mark.close();
              }
            });
    WorldState state;
    try {
      state =
          load(
              storage,
              () -> {
                // A world that is refused for its spec is not upgraded. No migration alters what is
                // loaded.
                Loaded loaded =
                    SqliteStorage.inspectAnyFormat(
                        file,
                        (db, format) ->
                            new Loaded(
                                Opening.load(slot, storage, db, spec, settings, true), format));
                if (loaded.format < Format.VERSION) {
                  FormatUpgrade.run(folder, settings.upgradeProgress(), settings.clock());
                }
                storage.connect();
                Checkup.takeNotes(folder, settings);
                return loaded.state;
              });
    } catch (RuntimeException e) {
      // A repair has happened even though the world is refused.
      warnings.forEach(new Notifier(slot, settings.listeners())::warn);
      throw e;
    }
    warnings.forEach(state.notifier()::warn);
    return Opening.start(state, engine -> WritingCare.start(engine, folder, storage, mark));
  }

  static World forReading(String slot, SlotFolder folder, Settings settings) {
    DurableMark durable = DurableMark.read(folder);
    MigratedCopy copy =
        SqliteStorage.formatOf(folder.database()) < Format.VERSION
            ? MigratedCopy.temporary(folder.database(), settings.upgradeProgress())
            : null;
    SqliteFile file = copy == null ? folder.database() : copy.file();
    SqliteStorage storage =
        copy == null ? SqliteStorage.forReading(file) : SqliteStorage.forReading(copy);
    WorldState state =
        load(
            storage,
            () ->
                SqliteStorage.inspect(
                    file, db -> Opening.load(slot, storage, db, null, settings, false)));
    return Opening.start(state, engine -> ReadingCare.of(engine, folder, durable));
  }

  private static WorldState load(Storage storage, Supplier<WorldState> load) {
    try {
      return load.get();
    } catch (RuntimeException | Error e) {
      storage.close();
      throw e;
    }
  }
}
