package dev.worldstore.internal.folder;

import dev.worldstore.Care;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.SqliteStorage;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The care of a world that is open for writing: its mark, its backups, its checks and repairs. */
public final class WritingCare extends ReadingCare {
  private final WorldState world;
  private final SqliteStorage storage;
  private final AutoBackups automatic;
  private final Healer healer;
  private final AtomicReference<@Nullable WriteHold> hold = new AtomicReference<>();
  private final AtomicBoolean suspect = new AtomicBoolean();

  private WritingCare(Engine engine, SlotFolder folder, SqliteStorage storage) {
    super(engine, folder);
    this.storage = storage;
    world = engine.state();
    automatic = new AutoBackups(engine, folder, this::isHeld);
    healer = new Healer(engine, folder, this::healed);
  }

  /** Starts before anything is written, or trimmed from the journal. */
  public static Care start(
      Engine engine, SlotFolder folder, SqliteStorage storage, DurableMark.Keeper mark) {
    WritingCare care = new WritingCare(engine, folder, storage);
    WorldState world = engine.state();
    world.whenSaved(
        head -> {
          String worldId = String.valueOf(world.metadata().get(MetaKeys.WORLD_ID));
          mark.note(DurableMark.of(worldId, head.mark(), false));
        });
    world.notifier().alsoTell(care::heard);
    storage.whenReadFindsDamage(care::readFoundDamage);
    if (world.settings().backups()) {
      care.automatic.start();
    }
    new Patrol(world, folder, care::editNotes).start(engine);
    care.healer.start();
    return care;
  }

  private void readFoundDamage(WorldStoreException.Damaged damage) {
    if (!suspect.get()) {
      world
          .notifier()
          .warn(
              new Warning(Warning.Kind.DAMAGE_FOUND, String.valueOf(damage.getMessage()), damage));
    }
  }

  private void heard(Warning warning) {
    if (warning.kind() == Warning.Kind.DAMAGE_FOUND) {
      setSuspect(true);
      healer.damageFound();
    }
  }

  private void healed() {
    setSuspect(false);
    synchronized (this) {
      Checkup.takeNotes(folder, world.settings());
    }
  }

  /** A suspect world is verified in full when it is next opened, whatever its size. */
  private void setSuspect(boolean now) {
    if (suspect.getAndSet(now) != now) {
      editNotes(notes -> notes.suspect(now));
    }
  }

  private synchronized void editNotes(Consumer<Notes> edit) {
    try {
      if (!engine.isClosed()) {
        Notes.update(folder, edit);
      }
    } catch (WorldStoreException e) {
      LoggerFactory.getLogger("dev.worldstore").warn("World {}: {}", world.slot(), e.getMessage());
    }
  }

  @Override
  public Report verify() {
    Report report = super.verify();
    if (!report.isSound()) {
      setSuspect(true);
    }
    return report;
  }

  @Override
  public Backup backup() {
    try {
      Backup taken = super.backup();
      if (world.settings().backups()) {
        automatic.refresh();
      }
      return taken;
    } catch (WorldStoreException.Damaged e) {
      setSuspect(true);
      throw e;
    }
  }

  @Override
  public Hold holdWrites(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new WorldStoreException.Invalid("A hold's limit is " + limit + "; it must be positive");
    }
    WriteHold last = hold.get();
    WriteHold next = new WriteHold();
    if ((last != null && last.isHeld()) || !hold.compareAndSet(last, next)) {
      throw new WorldStoreException.Invalid("Writes are already held");
    }
    try {
      engine.flush();
      next.begin(engine, storage, limit);
      return next;
    } catch (RuntimeException e) {
      next.close();
      throw e;
    }
  }

  private boolean isHeld() {
    WriteHold last = hold.get();
    return last != null && last.isHeld();
  }
}
