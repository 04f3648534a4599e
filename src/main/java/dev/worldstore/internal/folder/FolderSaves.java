package dev.worldstore.internal.folder;

import static dev.worldstore.internal.world.SlotNames.checked;
import static dev.worldstore.internal.world.SlotNames.folded;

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
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.Copies;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.transfer.WorldCopy;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import dev.worldstore.internal.world.Backend;
import dev.worldstore.internal.world.ListedSlot;
import dev.worldstore.internal.world.OpenWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A folder with a folder for each slot. A world is made under a hidden name and then renamed, and
 * is renamed before it is deleted, so a slot is always whole or absent.
 */
public final class FolderSaves extends Backend {
  private final Path root;
  private final Scratches scratches;

  public FolderSaves(Path root) {
    this.root = root.toAbsolutePath();
    scratches = new Scratches(this.root);
  }

  @Override
  public void createFrom(String slot, Consumer<Storage> fill) {
    createFrom(slot, Settings.DEFAULTS, fill);
  }

  @Override
  protected void createFrom(String slot, Settings settings, Consumer<Storage> fill) {
    createFolder(slot, false, filling(settings, fill));
  }

  @Override
  protected void replaceFrom(String slot, Consumer<Storage> fill) {
    createFolder(slot, true, filling(Settings.DEFAULTS, fill));
  }

  private static Consumer<SlotFolder> filling(Settings settings, Consumer<Storage> fill) {
    return folder -> {
      Migrations.create(folder.database());
      write(folder.database(), fill);
      if (!Checkup.writeNotesAndMark(folder, Notes.read(folder)).equals(Mark.START)
          && settings.backups()) {
        Checkup.ensureBase(folder, settings.clock());
      }
    };
  }

  private static void write(SqliteFile file, Consumer<Storage> work) {
    try (Storage storage = SqliteStorage.forWriting(file, () -> {})) {
      work.accept(storage);
    }
  }

  private void createFolder(String slot, boolean replace, Consumer<SlotFolder> make) {
    Path target = replace ? existing(slot) : free(slot);
    Path scratch = scratches.forCreating();
    try (SlotLock old = replace ? SlotLock.take(target) : null) {
      Folders.create(root);
      scratches.sweep();
      Files.createDirectory(scratch);
      try (SlotLock lock = SlotLock.take(scratch)) {
        make.accept(new SlotFolder(scratch));
        Folders.sync(database(scratch).path());
        Folders.sync(scratch);
        if (old != null) {
          Scratches.replace(target, old, scratch, lock);
        } else {
          // Meanwhile the slot may have been taken under another spelling.
          Folders.move(scratch, free(slot), lock);
        }
      }
    } catch (IOException e) {
      throw !replace && exists(slot) && Files.exists(scratch)
          ? taken(slot)
          : Folders.failure("World '" + slot + "' cannot be created", root, e);
    } finally {
      Scratches.discard(scratch);
    }
  }

  @Override
  protected World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings) {
    Path folder = existing(slot);
    Scratches.discardReplaced(folder);
    return SlotOpener.forWriting(slot, new SlotFolder(folder), spec, settings);
  }

  @Override
  public OpenWorld openReadOnly(String slot, WorldOptions options) {
    return SlotOpener.forReading(
        spelled(slot), new SlotFolder(existing(slot)), Settings.of(options));
  }

  @Override
  public SlotCare care(String slot) {
    checked(slot);
    return new ClosedCare(() -> new SlotFolder(existing(slot)), this, other -> copyTo(slot, other));
  }

  @Override
  protected boolean holds(String name) {
    return new SlotFolder(folder(name)).holdsWorld();
  }

  @Override
  protected List<String> names() {
    scratches.finishReplacing();
    String[] names = root.toFile().list();
    return names == null ? List.of() : List.of(names);
  }

  @Override
  protected boolean canStore(String name) {
    try {
      // The letters are for Windows, which refuses a space at the end.
      return root.resolve("x" + name + "x").isAbsolute();
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private Path folder(String name) {
    if (!canStore(name)) {
      throw outsideLocale(name);
    }
    return root.resolve(name);
  }

  private static WorldStoreException outsideLocale(String name) {
    return new WorldStoreException.Invalid(
        "The name '" + name + "' does not fit this system's locale; use a UTF-8 one, or rename it");
  }

  @Override
  public List<Slot> list() {
    try {
      if (Files.isWritable(root)) {
        scratches.finishReplacing();
        scratches.sweep();
      }
      return Folders.children(root).stream()
          .filter(folder -> !Scratches.isScratch(folder) && new SlotFolder(folder).holdsWorld())
          .map(this::describe)
          .toList();
    } catch (IOException e) {
      throw new WorldStoreException("The saves in " + root + " cannot be listed: " + e, e);
    }
  }

  private Slot describe(Path folder) {
    String slot = String.valueOf(folder.getFileName());
    try {
      if (!folder(checked(slot)).equals(folder)) {
        throw outsideLocale(slot);
      }
    } catch (WorldStoreException.Invalid badName) {
      return new ListedSlot(this, slot, Slot.State.UNSUPPORTED, badName);
    }
    SqliteFile file = database(folder);
    try {
      long bytes = file.bytes();
      WorldInfo info =
          SqliteStorage.inspectAnyFormat(
              file, (db, format) -> new InfoSnapshot(slot, format, db.head(), db.meta(), bytes));
      MetaKeys.spec(info.metadata());
      boolean current = info.formatVersion() == Format.VERSION;
      return new ListedSlot(
          this, slot, current ? Slot.State.OK : Slot.State.NEEDS_UPGRADE, Optional.of(info), "");
    } catch (WorldStoreException e) {
      Slot.State state =
          e instanceof WorldStoreException.UnsupportedFormat
              ? Slot.State.UNSUPPORTED
              : Slot.State.DAMAGED;
      return new ListedSlot(this, slot, state, e);
    }
  }

  @Override
  public void rename(String slot, String newSlot) {
    Path folder = existing(slot);
    boolean respelled = !slot.equals(newSlot) && folded(slot).equals(folded(checked(newSlot)));
    Path target = respelled ? folder(newSlot) : free(newSlot);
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
    copyFile(new SlotFolder(existing(slot)), newSlot, false);
  }

  /** From one folder to another, SQLite copies the file, and with it the game's own tables. */
  @Override
  protected void save(World world, String slot, boolean replace) {
    if (!(world.care() instanceof ReadingCare source)) {
      super.save(world, slot, replace);
      return;
    }
    if (replace && isSame(source.folder.path(), existing(slot))) {
      throw new WorldStoreException.InUse("World '" + slot + "' cannot be saved over itself");
    }
    world.flush();
    copyFile(source.folder, slot, replace);
  }

  private boolean isSame(Path folder, Path other) {
    try {
      return Files.isSameFile(folder, other);
    } catch (IOException e) {
      throw Folders.failure(folder + " cannot be copied", root, e);
    }
  }

  private void copyFile(SlotFolder source, String newSlot, boolean replace) {
    SlotCopy.requireCopyable(source);
    String worldId = UUID.randomUUID().toString();
    createFolder(
        newSlot,
        replace,
        folder -> {
          Copies.compact(source.database(), folder.database(), () -> false);
          write(
              folder.database(),
              storage -> {
                try (StorageWriter db = storage.write()) {
                  WorldCopy.setApart(db, db.head(), worldId);
                  db.commit();
                }
              });
          Checkup.writeNotesAndMark(folder, Notes.read(source).forCopy(worldId));
        });
  }

  private void copyTo(String slot, Path otherRoot) {
    SlotFolder source = new SlotFolder(existing(slot));
    new FolderSaves(otherRoot).createFolder(slot, false, target -> SlotCopy.make(source, target));
  }

  @Override
  public void delete(String slot) {
    Path folder = existing(slot);
    Path scratch = scratches.forDeleting();
    try (SlotLock lock = SlotLock.take(folder)) {
      scratches.sweep();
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
    return root.resolve(spelled(slot));
  }

  /** Returns the folder for a new slot, which must be absent or empty. */
  private Path free(String slot) {
    Path folder = folder(checked(slot));
    // This comes first, so that a world which arrives meanwhile is not taken for something else.
    String[] held = folder.toFile().list();
    boolean inTheWay =
        held == null ? Files.exists(folder, LinkOption.NOFOLLOW_LINKS) : held.length > 0;
    if (exists(slot)) {
      throw taken(slot);
    }
    if (inTheWay) {
      throw new WorldStoreException(folder + " is in the way: it is no world, and no empty folder");
    }
    return folder;
  }

  private static SqliteFile database(Path folder) {
    return new SlotFolder(folder).database();
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
