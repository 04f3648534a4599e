package dev.worldstore.internal.folder;

import dev.worldstore.Slot;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.InfoSnapshot;
import dev.worldstore.internal.format.ListedSlot;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.Backend;
import dev.worldstore.internal.world.OpenWorld;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder with a folder for each slot. A world is made under a hidden name and then renamed, and
 * is renamed before it is deleted, so a slot is always whole or absent.
 */
public final class FolderSaves extends Backend {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final String SCRATCH = ".worldstore-scratch-";
  private static final String DELETED = SCRATCH + "deleted-";
  private static final Duration SCRATCH_GRACE = Duration.ofMinutes(1);

  private final Path root;

  public FolderSaves(Path root) {
    this.root = root.toAbsolutePath();
  }

  @Override
  public void createFrom(String slot, Consumer<Storage> fill) {
    createFrom(slot, Settings.DEFAULTS, fill);
  }

  @Override
  protected void createFrom(String slot, Settings settings, Consumer<Storage> fill) {
    createFolder(
        slot,
        folder -> {
          Migrations.create(folder.database());
          write(folder.database(), fill);
          if (!Checkup.writeNotesAndMark(folder, Notes.read(folder)).equals(Mark.START)
              && settings.backups()) {
            Checkup.ensureBase(folder, settings.clock());
          }
        });
  }

  private static void write(SqliteFile file, Consumer<Storage> work) {
    try (Storage storage = SqliteStorage.forWriting(file, () -> {})) {
      work.accept(storage);
    }
  }

  private void createFolder(String slot, Consumer<SlotFolder> make) {
    Path target = free(slot);
    Path scratch = hidden(SCRATCH);
    try {
      Folders.create(root);
      sweep();
      Files.createDirectory(scratch);
      try (SlotLock lock = SlotLock.take(scratch)) {
        make.accept(new SlotFolder(scratch));
        Folders.sync(database(scratch).path());
        Folders.sync(scratch);
        Folders.move(scratch, target, lock);
      }
    } catch (IOException e) {
      throw exists(slot) && Files.exists(scratch)
          ? taken(slot)
          : Folders.failure("World '" + slot + "' cannot be created", root, e);
    } finally {
      Folders.discard(scratch);
    }
  }

  @Override
  protected World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings) {
    return SlotOpener.forWriting(slot, new SlotFolder(existing(slot)), spec, settings);
  }

  @Override
  public OpenWorld openReadOnly(String slot, WorldOptions options) {
    return SlotOpener.forReading(slot, new SlotFolder(existing(slot)), Settings.of(options));
  }

  @Override
  public SlotCare care(String slot) {
    checked(slot);
    return new ClosedCare(() -> new SlotFolder(existing(slot)), this, other -> copyTo(slot, other));
  }

  @Override
  public boolean exists(String slot) {
    return new SlotFolder(root.resolve(checked(slot))).holdsWorld();
  }

  @Override
  public List<Slot> list() {
    try {
      if (Files.isWritable(root)) {
        sweep();
      }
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
          SqliteStorage.inspectAnyFormat(
              file, (db, format) -> new InfoSnapshot(slot, format, db.head(), db.meta(), bytes));
      MetaKeys.spec(info.metadata());
      boolean current = info.formatVersion() == Format.VERSION;
      return new ListedSlot(
          slot, current ? Slot.State.OK : Slot.State.NEEDS_UPGRADE, Optional.of(info), "");
    } catch (WorldStoreException e) {
      Slot.State state =
          e instanceof WorldStoreException.UnsupportedFormat
              ? Slot.State.UNSUPPORTED
              : Slot.State.DAMAGED;
      return new ListedSlot(slot, state, Optional.empty(), String.valueOf(e.getMessage()));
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
    SlotFolder source = new SlotFolder(existing(slot));
    SlotCopy.requireCopyable(source);
    String worldId = UUID.randomUUID().toString();
    createFolder(
        newSlot,
        folder -> {
          Copies.compact(source.database(), folder.database(), () -> false);
          write(
              folder.database(),
              storage -> {
                try (StorageWriter db = storage.write()) {
                  db.putMeta(MetaKeys.WORLD_ID, worldId);
                  db.commit();
                }
              });
          Checkup.writeNotesAndMark(folder, Notes.read(source).forCopy(worldId));
        });
  }

  private void copyTo(String slot, Path otherRoot) {
    SlotFolder source = new SlotFolder(existing(slot));
    new FolderSaves(otherRoot).createFolder(slot, target -> SlotCopy.make(source, target));
  }

  @Override
  public void delete(String slot) {
    Path folder = existing(slot);
    Path scratch = hidden(DELETED);
    try (SlotLock lock = SlotLock.take(folder)) {
      sweep();
      Folders.move(folder, scratch, lock);
    } catch (IOException e) {
      throw Folders.failure("World '" + slot + "' cannot be deleted", root, e);
    }
    Folders.discard(scratch);
  }

  private Path existing(String slot) {
    if (!exists(slot)) {
      throw new WorldStoreException.NotFound("There is no world '" + slot + "' in " + root);
    }
    return root.resolve(slot);
  }

  /** Returns the folder for a new slot, which must be absent or empty. */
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
    return new SlotFolder(folder).database();
  }

  private Path hidden(String prefix) {
    return root.resolve(prefix + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** Removes what a crash, or a program with a file open, left of a creation or a deletion. */
  private void sweep() throws IOException {
    long cutoff = System.currentTimeMillis() - SCRATCH_GRACE.toMillis();
    for (Path child : Folders.children(root)) {
      String name = String.valueOf(child.getFileName());
      if (name.startsWith(DELETED)
          || (name.startsWith(SCRATCH) && child.toFile().lastModified() < cutoff)) {
        try {
          SlotLock.take(child).close();
          Folders.discard(child);
        } catch (WorldStoreException inUse) {
          LOG.debug("Leaving {}", child, inUse);
        }
      }
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
