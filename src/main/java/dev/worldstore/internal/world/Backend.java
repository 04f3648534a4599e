package dev.worldstore.internal.world;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.JournalWriter;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.storage.StorageWriter;
import dev.worldstore.internal.transfer.JsonImport;
import dev.worldstore.internal.transfer.WorldCopy;
import dev.worldstore.internal.util.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a kind of {@link Saves} supplies, and the methods that follow from it. */
public abstract non-sealed class Backend implements Saves {
  private static final Pattern SLOT = Pattern.compile("[a-z0-9_-]{1,32}");
  private static final Pattern DEVICE = Pattern.compile("con|prn|aux|nul|com[0-9]|lpt[0-9]");

  /**
   * Creates a world, all at once or not at all. {@code fill} gets storage that has its tables and
   * no rows, and must leave a whole world in it.
   */
  public abstract void createFrom(String slot, Consumer<Storage> fill);

  /** As the other, for a backend that backs up a new world's contents if the options say so. */
  protected void createFrom(String slot, Settings settings, Consumer<Storage> fill) {
    createFrom(slot, fill);
  }

  @Override
  public abstract OpenWorld openReadOnly(String slot, WorldOptions options);

  /** Takes the world's lock, and opens it. */
  protected abstract World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings);

  public static boolean isSlot(String slot) {
    return SLOT.matcher(slot).matches() && !DEVICE.matcher(slot).matches();
  }

  /** Returns a valid slot, or refuses it with the rule. */
  public static String checked(String slot) {
    if (!isSlot(slot)) {
      throw new WorldStoreException.Invalid(
          "'"
              + slot
              + "' is no slot: a slot is 1 to 32 of a-z 0-9 - _, and not a Windows device name such as con");
    }
    return slot;
  }

  @Override
  public World create(String slot, WorldSpec spec, WorldOptions options) {
    SavedState.requireSpec(slot, spec, null, Settings.of(options));
    createFrom(
        slot,
        storage -> SavedState.initialize(storage, spec, Settings.of(options).clock().instant()));
    return open(slot, spec, options);
  }

  @Override
  public void build(
      String slot, WorldSpec spec, WorldOptions options, Consumer<? super World> contents) {
    Settings settings = Settings.of(options).withJournal(JournalWriter.Mode.NONE);
    createFrom(
        slot,
        settings,
        storage -> {
          SavedState.initialize(storage, spec, settings.clock().instant());
          SavedState saved;
          try (StorageReader db = storage.read()) {
            saved = SavedState.read(db).requireSpec(slot, spec, settings, true);
          }
          Notifier notifier = new Notifier(slot, settings.listeners());
          try (OpenWorld world =
              new WorldOwner(slot, settings, storage, saved, true, notifier, BuildingCare.FACTORY)
                  .open(spec)) {
            contents.accept(world);
            world.flush();
            Threads.join(world.owner.writer.update(Backend::startHistory));
          }
        });
  }

  /** Notes that the history which a built world lacks never existed, so none of it is lost. */
  private static Head startHistory(StorageWriter db, Head head) {
    db.putMeta(MetaKeys.HISTORY_START, Long.toString(head.revision()));
    return head;
  }

  @Override
  public WorldInfo importJson(String slot, InputStream json, WorldOptions options)
      throws IOException {
    List<WorldInfo> imported = new ArrayList<>();
    try {
      createFrom(
          slot,
          Settings.of(options),
          storage -> imported.add(JsonImport.read(json, slot, storage, Settings.of(options))));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    return imported.get(0);
  }

  @Override
  public World open(String slot, WorldOptions options) {
    return openForWriting(checked(slot), null, Settings.of(options));
  }

  @Override
  public World open(String slot, WorldSpec spec, WorldOptions options) {
    return openForWriting(checked(slot), requireNonNull(spec), Settings.of(options));
  }

  @Override
  public void copy(String slot, Saves target, String newSlot) {
    try (OpenWorld source = openReadOnly(slot, WorldOptions.defaults())) {
      ((Backend) target)
          .createFrom(
              newSlot,
              storage -> {
                try (StorageReader db = source.owner.reader.begin()) {
                  WorldCopy.copy(db, storage);
                }
              });
    }
  }

  protected static WorldStoreException taken(String slot) {
    return new WorldStoreException.AlreadyExists("Slot '" + slot + "' already exists");
  }
}
