package dev.worldstore.internal.postgres;

import static dev.worldstore.internal.world.SlotNames.checked;
import static dev.worldstore.internal.world.SlotNames.folded;

import dev.worldstore.Slot;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.InfoSnapshot;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Backend;
import dev.worldstore.internal.world.ListedSlot;
import dev.worldstore.internal.world.OpenWorld;
import dev.worldstore.internal.world.SavedState;
import dev.worldstore.internal.world.WorldOwner;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The worlds of one database. A world is filled before it gets its slot, and loses its slot before
 * its rows are deleted, so a slot is always whole or absent.
 */
public final class PostgresSaves extends Backend {
  private static final Duration DEFAULT_LEASE = Settings.DEFAULTS.lease();

  private final Database database;
  private final PostgresSchema schema;
  private final Leftovers leftovers;

  private PostgresSaves(Database database) {
    this.database = database;
    schema = new PostgresSchema(database);
    leftovers = new Leftovers(database);
  }

  public static PostgresSaves of(DataSource source) {
    return new PostgresSaves(Database.of(source));
  }

  public static PostgresSaves of(String url) {
    try {
      return new PostgresSaves(DatabaseUrls.get(url));
    } catch (NoClassDefFoundError e) {
      throw PostgresSchema.missingDependency(e);
    }
  }

  @Override
  public void createFrom(String slot, Consumer<Storage> fill) {
    requireFree(slot);
    schema.migrate();
    create(
        slot,
        fill,
        lease -> {
          // Meanwhile the slot may have been taken under another spelling.
          requireFree(slot);
          assign(lease, slot);
        });
  }

  @Override
  protected void replaceFrom(String slot, Consumer<Storage> fill) {
    try (Lease old = take(slot, DEFAULT_LEASE)) {
      create(slot, fill, lease -> lease.takeSlotOf(old));
      leftovers.discard(old.world());
    }
  }

  private void create(String slot, Consumer<Storage> fill, Consumer<Lease> publish) {
    leftovers.sweep();
    try (Lease lease = Lease.ofNewWorld(database, slot, DEFAULT_LEASE)) {
      try {
        fill.accept(PostgresStorage.forWriting(database, slot, lease, false));
        publish.accept(lease);
      } catch (RuntimeException | Error e) {
        leftovers.discard(lease.world());
        throw e;
      }
    }
  }

  @Override
  protected World openForWriting(String slot, @Nullable WorldSpec spec, Settings settings) {
    if (settings.archive() != null) {
      throw new WorldStoreException.Invalid(
          "A world in PostgreSQL has no archive; use the database's own backups");
    }
    Lease lease = take(slot, settings.lease());
    WorldOwner owner =
        assemble(
            slot, PostgresStorage.forWriting(database, slot, lease, true), spec, settings, true);
    var unused = lease.lost().thenAccept(owner::abort);
    return owner.open(spec);
  }

  @Override
  public OpenWorld openReadOnly(String slot, WorldOptions options) {
    return assemble(
            spelled(slot), forReading(slot, existing(slot)), null, Settings.of(options), false)
        .open(null);
  }

  private static WorldOwner assemble(
      String slot,
      PostgresStorage storage,
      @Nullable WorldSpec spec,
      Settings settings,
      boolean writable) {
    try {
      SavedState saved;
      try (StorageReader db = storage.read()) {
        saved = SavedState.read(db).requireSpec(slot, spec, settings, writable);
      }
      return new WorldOwner(
          slot,
          settings,
          storage,
          saved,
          writable,
          new Notifier(slot, settings.listeners()),
          (access, reader, writer, durability, metadata, compaction) ->
              new PostgresCare.Open(durability, compaction, storage));
    } catch (Throwable e) {
      storage.close();
      throw e;
    }
  }

  @Override
  protected boolean holds(String name) {
    return find(name) != null;
  }

  @Override
  protected List<String> names() {
    return worlds().stream().map(Map.Entry::getKey).toList();
  }

  private List<Map.Entry<String, Long>> worlds() {
    if (!schema.exists()) {
      return List.of();
    }
    return database.call(
        db ->
            db.list(
                "SELECT slot, world FROM worldstore.worlds WHERE slot IS NOT NULL ORDER BY slot",
                row -> Map.entry(row.getString(1), row.getLong(2))));
  }

  @Override
  public List<Slot> list() {
    List<Map.Entry<String, Long>> worlds = worlds();
    database.retain();
    try {
      return worlds.stream()
          .flatMap(world -> describe(world.getKey(), world.getValue()).stream())
          .toList();
    } finally {
      database.release();
    }
  }

  private Optional<Slot> describe(String slot, long world) {
    try (Storage storage = forReading(slot, world)) {
      long bytes = storage.bytes();
      WorldInfo info;
      try (StorageReader db = storage.read()) {
        info = new InfoSnapshot(slot, storage.formatVersion(), db.head(), db.meta(), bytes);
      }
      MetaKeys.spec(info.metadata());
      return Optional.of(new ListedSlot(this, slot, Slot.State.OK, Optional.of(info), ""));
    } catch (WorldStoreException.Damaged e) {
      return Optional.of(new ListedSlot(this, slot, Slot.State.DAMAGED, e));
    } catch (WorldStoreException.NotFound deletedMeanwhile) {
      return Optional.empty();
    }
  }

  @Override
  public void rename(String slot, String newSlot) {
    existing(slot);
    if (slot.equals(newSlot) || !folded(slot).equals(folded(checked(newSlot)))) {
      requireFree(newSlot);
    }
    try (Lease lease = take(spelled(slot), DEFAULT_LEASE)) {
      assign(lease, newSlot);
    }
  }

  @Override
  public void copy(String slot, String newSlot) {
    copy(slot, this, newSlot);
  }

  @Override
  public SlotCare care(String slot) {
    checked(slot);
    return new PostgresCare.Closed(() -> forReading(slot, existing(slot)));
  }

  @Override
  public void delete(String slot) {
    try (Lease lease = take(spelled(slot), DEFAULT_LEASE)) {
      lease.assign(null);
      leftovers.discard(lease.world());
    }
  }

  private PostgresStorage forReading(String slot, long world) {
    return PostgresStorage.forReading(database, slot, world, schema.version());
  }

  private Lease take(String slot, Duration length) {
    if (!holds(slot)) {
      throw database.noWorld(slot);
    }
    schema.migrate();
    return Lease.take(database, slot, length);
  }

  private static void assign(Lease lease, String slot) {
    try {
      lease.assign(slot);
    } catch (WorldStoreException e) {
      boolean duplicate =
          e.getCause() instanceof SQLException cause && "23505".equals(cause.getSQLState());
      throw duplicate ? taken(slot) : e;
    }
  }

  private @Nullable Long find(String slot) {
    return schema.exists()
        ? database.call(
            db ->
                db.first(
                    "SELECT world FROM worldstore.worlds WHERE slot = ?",
                    row -> row.getLong(1),
                    slot))
        : null;
  }

  private long existing(String slot) {
    Long world = find(spelled(slot));
    if (world == null) {
      throw database.noWorld(slot);
    }
    return world;
  }

  private void requireFree(String slot) {
    if (exists(slot)) {
      throw taken(slot);
    }
  }

  @Override
  public String toString() {
    return database.toString();
  }
}
