package dev.worldstore.internal.folder;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.DurableMark;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.maintenance.Compactor;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The care of a world that is open for reading, and the part that every open world shares. */
public class ReadingCare implements Care {
  final Engine engine;
  final SlotFolder folder;
  private final Backups backups;

  ReadingCare(Engine engine, SlotFolder folder) {
    this.engine = engine;
    this.folder = folder;
    backups = new Backups(folder, engine.state().settings().clock());
  }

  /** {@code durable} was read before the world was. */
  public static Care of(Engine engine, SlotFolder folder, @Nullable DurableMark durable) {
    WorldState world = engine.state();
    String loss = FileCheck.loss(durable, world.metadata().get(MetaKeys.WORLD_ID), world.head());
    if (loss != null) {
      world.notifier().warn(new Warning(Warning.Kind.DAMAGE_FOUND, loss, null));
    }
    return new ReadingCare(engine, folder);
  }

  @Override
  public Report verify() {
    try {
      engine.flush();
    } catch (WorldStoreException.Unsaved e) {
      // Damage that stops saving is the very thing to report.
      if (!(e.getCause() instanceof WorldStoreException.Damaged)) {
        throw e;
      }
    }
    return FileCheck.verify(folder);
  }

  @Override
  public Backup backup() {
    engine.flush();
    return backups.take(Backups.Reason.MANUAL, engine::isClosed);
  }

  @Override
  public List<Backup> backups() {
    engine.open();
    return List.copyOf(backups.list());
  }

  @Override
  public Compaction compaction() {
    return new Compactor(engine);
  }

  @Override
  public Hold holdWrites(Duration limit) {
    throw new WorldStoreException.ReadOnly(
        "World '" + engine.state().slot() + "' is open for reading only, so it cannot hold writes");
  }
}
