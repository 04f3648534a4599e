package dev.worldstore.internal.folder;

import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.config.Settings;
import dev.worldstore.internal.model.InfoSnapshot;
import dev.worldstore.internal.model.MetaKeys;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.state.WorldState;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.world.Backend;
import dev.worldstore.internal.world.Opening;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder with a folder for each slot. A world is made under a hidden name and then renamed, and
 * is renamed before it is deleted, so a slot is always whole or absent.
 */
public final class FolderSaves extends Backend {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final String DATABASE = "world.db";
  private static final String SCRATCH = ".worldstore-scratch-";
  private static final Duration SCRATCH_GRACE = Duration.ofMinutes(1);

  private final Path root;

  public FolderSaves(Path root) {
    this.root = root.toAbsolutePath();
  }

  @Override
  public void createFrom(String slot, Consumer<Storage> fill) {
    createFolder(
        slot,
        file -> {
          Migrations.create(file);
          write(file, fill);
        });
  }

  private static void write(SqliteFile file, Consumer<Storage> work) {
    try (Storage storage = SqliteStorage.forWriting(file, () -> {})) {
      work.accept(storage);
    }
  }

  private void createFolder(String slot, Consumer<SqliteFile> make) {
    Path target = free(slot);
    Path scratch = scratch();
    try {
      Folders.create(root);
      sweep();
      Files.createDirectory(scratch);
      try (SlotLock lock = SlotLock.take(scratch)) {
        make.accept(database(scratch));
        Folders.sync(database(scratch).path());
        Folders.sync(scratch);
        Folders.move(scratch, target, lock);
      }
    } catch (IOException e) {
      throw exists(slot) && Files.exists(scratch)
          ? taken(slot)
          : Folders.failure("World '" + slot + "' cannot be created", root, e);
    } finally {
      discard(scratch);
    }
  }

  @Override
  protected World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings) {
    Path folder = existing(slot);
    SqliteFile file = database(folder);
    SqliteStorage storage = SqliteStorage.forWriting(file, SlotLock.take(folder)::close);
    return start(
        storage,
        () -> {
          WorldState state =
              SqliteStorage.inspect(
                  file, db -> Opening.load(slot, storage, db, spec, settings, true));
          storage.connect();
          return state;
        });
  }

  @Override
  public World openReadOnly(String slot, WorldOptions options) {
    SqliteFile file = database(existing(slot));
    SqliteStorage storage = SqliteStorage.forReading(file);
    return start(
        storage,
        () ->
            SqliteStorage.inspect(
                file, db -> Opening.load(slot, storage, db, null, Settings.of(options), false)));
  }

  private static World start(Storage storage, Supplier<WorldState> load) {
    WorldState state;
    try {
      state = load.get();
    } catch (RuntimeException | Error e) {
      storage.close();
      throw e;
    }
    return Opening.start(state);
  }

  @Override
  public boolean exists(String slot) {
    Path folder = root.resolve(checked(slot));
    return Files.exists(folder.resolve(DATABASE), LinkOption.NOFOLLOW_LINKS)
        || Files.isDirectory(folder.resolve("backups"));
  }

  @Override
  public List<Slot> list() {
    try {
      return Folders.children(root).stream()
          .map(folder -> String.valueOf(folder.getFileName()))
          .filter(name -> isSlot(name) && exists(name))
          .map(this::describe)
          .toList();
    } catch (IOException e) {
      throw new WorldStoreException("The saves in " + root + " cannot be listed: " + e, e);
    }
  }

  private Slot describe(String slot) {
    SqliteFile file = database(root.resolve(slot));
    try {
      long bytes = file.bytes();
      WorldInfo info =
          SqliteStorage.inspect(
              file, db -> new InfoSnapshot(slot, Format.VERSION, db.head(), db.meta(), bytes));
      MetaKeys.spec(info.metadata());
      return new Slot(slot, Slot.State.OK, Optional.of(info), "");
    } catch (WorldStoreException e) {
      Slot.State state =
          e instanceof WorldStoreException.UnsupportedFormat
              ? Slot.State.UNSUPPORTED
              : Slot.State.DAMAGED;
      return new Slot(slot, state, Optional.empty(), String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void rename(String slot, String newSlot) {
    Path folder = existing(slot);
    Path target = free(newSlot);
    try (SlotLock lock = SlotLock.take(folder)) {
      Folders.move(folder, target, lock);
    } catch (IOException e) {
      throw exists(newSlot) && exists(slot)
          ? taken(newSlot)
          : Folders.failure("World '" + slot + "' cannot be renamed", root, e);
    }
  }

  @Override
  public void copy(String slot, String newSlot) {
    SqliteFile source = database(existing(slot));
    SqliteStorage.inspect(source, StorageReader::head);
    createFolder(
        newSlot,
        file -> {
          source.copyTo(file);
          write(
              file,
              storage -> {
                try (StorageWriter db = storage.write()) {
                  db.putMeta(MetaKeys.WORLD_ID, UUID.randomUUID().toString());
                  db.commit();
                }
              });
        });
  }

  @Override
  public void delete(String slot) {
    Path folder = existing(slot);
    Path scratch = scratch();
    try (SlotLock lock = SlotLock.take(folder)) {
      Folders.move(folder, scratch, lock);
    } catch (IOException e) {
      throw Folders.failure("World '" + slot + "' cannot be deleted", root, e);
    }
    discard(scratch);
  }

  private Path existing(String slot) {
    if (!exists(slot)) {
      throw new WorldStoreException.NotFound("There is no world '" + slot + "' in " + root);
    }
    return root.resolve(slot);
  }

  /** Returns the folder of a slot that nothing takes; an empty folder does not. */
  private Path free(String slot) {
    Path folder = root.resolve(checked(slot));
    String[] held = folder.toFile().list();
    if (exists(slot)) {
      throw taken(slot);
    }
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && (held == null || held.length > 0)) {
      throw new WorldStoreException(folder + " is in the way: it is no world, and no empty folder");
    }
    return folder;
  }

  private static SqliteFile database(Path folder) {
    return new SqliteFile(folder.resolve(DATABASE));
  }

  private Path scratch() {
    return root.resolve(SCRATCH + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** Removes what a crash in the middle of a creation or a deletion left. */
  private void sweep() throws IOException {
    long cutoff = System.currentTimeMillis() - SCRATCH_GRACE.toMillis();
    for (Path child : Folders.children(root)) {
      if (String.valueOf(child.getFileName()).startsWith(SCRATCH)
          && child.toFile().lastModified() < cutoff) {
        try {
          SlotLock.take(child).close();
          discard(child);
        } catch (WorldStoreException inUse) {
          LOG.debug("Leaving {}", child, inUse);
        }
      }
    }
  }

  private static void discard(Path scratch) {
    try {
      if (Files.exists(scratch, LinkOption.NOFOLLOW_LINKS)) {
        Folders.deleteTree(scratch);
      }
    } catch (IOException e) {
      LOG.warn("{} could not be removed; the next creation of a world tries again", scratch, e);
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
