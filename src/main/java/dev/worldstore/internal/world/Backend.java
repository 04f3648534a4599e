package dev.worldstore.internal.world;

import static dev.worldstore.internal.world.SlotNames.checked;
import static java.util.Objects.requireNonNull;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.RecordTypes;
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
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a kind of {@link Saves} supplies, and the methods that follow from it. */
public abstract non-sealed class Backend implements Saves {
  private static Backend of(Saves saves) {
    return (Backend) saves;
  }

  /**
   * Creates a world, all at once or not at all. {@code fill} gets storage that has its tables and
   * no rows, and must leave a whole world in it.
   */
  public abstract void createFrom(String slot, Consumer<Storage> fill);

  /** Creates a world with these options. A backend overrides it to back up the new world. */
  protected void createFrom(String slot, Settings settings, Consumer<Storage> fill) {
    createFrom(slot, fill);
  }

  @Override
  public abstract OpenWorld openReadOnly(String slot, WorldOptions options);

  /** Takes the world's lock, and opens it. */
  protected abstract World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings);

  /** As {@link #createFrom}, in the place of a closed world, which stays if anything fails. */
  protected abstract void replaceFrom(String slot, Consumer<Storage> fill);

  /** Returns whether there is a world under a valid name, as it is spelled. */
  protected abstract boolean holds(String name);

  /** Returns every name that is in use, by a world or by anything else. */
  protected abstract List<String> names();

  /** Returns whether this system can spell a name. */
  protected boolean canStore(String name) {
    return true;
  }

  @Override
  public boolean exists(String slot) {
    return !spellings(slot).isEmpty();
  }

  /** Returns a slot as its world spells it, or as it is if there is no such world. */
  protected String spelled(String slot) {
    List<String> found = spellings(slot);
    if (found.size() > 1) {
      throw new WorldStoreException.Invalid("Slot '" + slot + "' could be any of " + found);
    }
    return found.isEmpty() ? slot : found.get(0);
  }

  /**
   * Returns the worlds that a slot could mean. Case and Unicode normalisation are ignored
   * everywhere, because some file systems ignore them.
   */
  private List<String> spellings(String slot) {
    if (holds(checked(slot))) {
      return List.of(slot);
    }
    String folded = SlotNames.folded(slot);
    return names().stream()
        .filter(name -> SlotNames.folded(name).equals(folded) && canStore(name) && holds(name))
        .toList();
  }

  @Override
  public String freeSlot(String typed) {
    Set<String> used = names().stream().map(SlotNames::folded).collect(Collectors.toSet());
    String wanted = SlotNames.closestTo(typed, this::canStore);
    String slot = wanted;
    for (int number = 2; used.contains(SlotNames.folded(slot)); number++) {
      slot = wanted + " (" + number + ")";
    }
    return slot;
  }

  @Override
  public World create(String slot, WorldSpec spec, WorldOptions options) {
    SavedState.requireSpec(slot, spec, null, Settings.of(options));
    createFrom(
        slot,
        storage -> SavedState.initialize(storage, spec, Settings.of(options).clock().instant()));
    try {
      return open(slot, spec, options);
    } catch (WorldStoreException.InUse takenMeanwhile) {
      throw takenMeanwhile;
    } catch (RuntimeException refused) {
      try {
        delete(slot);
      } catch (RuntimeException alsoFailed) {
        refused.addSuppressed(alsoFailed);
      }
      throw refused;
    }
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
    return openWarming(slot, null, options);
  }

  @Override
  public World open(String slot, WorldSpec spec, WorldOptions options) {
    return openWarming(slot, requireNonNull(spec), options);
  }

  /** In a new JVM Jackson takes as long to load as the world to open, so they go side by side. */
  private World openWarming(String slot, @Nullable WorldSpec spec, WorldOptions options) {
    Settings settings = Settings.of(options);
    RecordTypes.warmAhead(settings.recordTypes());
    World world = openForWriting(spelled(slot), spec, settings);
    if (settings.recordTypes().isEmpty()) {
      // Even a new world will have records, and no tick should pay for the first.
      RecordTypes.warmForAny();
    }
    return world;
  }

  @Override
  public void copy(String slot, Saves target, String newSlot) {
    try (OpenWorld source = openReadOnly(slot, WorldOptions.defaults())) {
      of(target).createFrom(newSlot, contentsOf(source));
    }
  }

  @Override
  public void saveAs(World world, String slot) {
    save(world, slot, false);
  }

  @Override
  public void saveOver(World world, String slot) {
    save(world, spelled(slot), exists(slot));
  }

  /** Copies all that is committed in an open world to a slot. */
  protected void save(World world, String slot, boolean replace) {
    if (!(world instanceof OpenWorld source)) {
      throw new WorldStoreException.Invalid("Only a world that Saves has opened can be copied");
    }
    if (replace) {
      replaceFrom(slot, contentsOf(source));
    } else {
      createFrom(slot, contentsOf(source));
    }
  }

  private static Consumer<Storage> contentsOf(OpenWorld source) {
    return storage -> {
      try (StorageReader db = source.owner.reader.beginLong()) {
        WorldCopy.copy(db, storage);
      }
    };
  }

  protected static WorldStoreException taken(String slot) {
    return new WorldStoreException.AlreadyExists("Slot '" + slot + "' already exists");
  }
}
