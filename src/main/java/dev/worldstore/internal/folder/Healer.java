package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.Rescue;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.folder.backup.FileCheck;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.folder.repair.Outcome;
import dev.worldstore.internal.folder.repair.Repair;
import dev.worldstore.internal.folder.repair.Salvage;
import dev.worldstore.internal.maintenance.Findings;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gets the queue past a damaged row. The file is repaired under the running game if that loses
 * nothing. If it cannot be, the changes that closing leaves unsaved go into a salvaged copy.
 */
final class Healer {
  private final Engine engine;
  private final WorldState world;
  private final SlotFolder folder;
  private final Runnable healed;
  private volatile CompletableFuture<Boolean> latest = CompletableFuture.completedFuture(true);
  private long failedAtRevision = -1;

  Healer(Engine engine, SlotFolder folder, Runnable healed) {
    this.engine = engine;
    this.folder = folder;
    this.healed = healed;
    world = engine.state();
  }

  void start() {
    engine.beforeClose(this::awaitRepair);
    engine.afterFailedSave(this::rescue);
  }

  /** Hears of damage, on any thread. */
  void damageFound() {
    if (world.settings().autoRepair()) {
      latest = engine.writer().submit(this::repairIfStuck).exceptionally(failure -> false);
    }
  }

  /** A repair saves nothing until it is done, and closing must not take that for being stuck. */
  private void awaitRepair() {
    while (!latest.isDone() && isStuck() && !engine.isCloseOverdue()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  private boolean isStuck() {
    return engine.writer().durability().failure() instanceof WorldStoreException.Damaged;
  }

  private boolean repairIfStuck() {
    if (!isStuck() || failedAtRevision == world.head().revision()) {
      return false;
    }
    try {
      Findings findings = FileCheck.verify(folder);
      if (findings.isSound()) {
        return false;
      }
      Outcome outcome = Repair.open(folder, findings, world);
      healed.run();
      world.notifier().warn(new Warning(Warning.Kind.REPAIRED, outcome.summary(), null));
      return true;
    } catch (WorldStoreException e) {
      failedAtRevision = world.head().revision();
      warn(
          "The world cannot be repaired while it is open. Close it: what is unsaved then goes into"
              + " a salvaged copy. "
              + e.getMessage(),
          e);
      return false;
    }
  }

  private void rescue() {
    if (!isStuck()) {
      return;
    }
    Path copy =
        Salvage.rescue(
            folder,
            FileCheck.verify(folder),
            world.settings().clock(),
            storage -> Rescue.saveQueue(world, storage));
    String message =
        "Damage kept the last changes from being saved. They are in "
            + copy
            + ", on top of all that could be read of the world";
    warn(message, null);
    throw new WorldStoreException.Damaged(message);
  }

  private void warn(String message, @Nullable Throwable cause) {
    world.notifier().warn(new Warning(Warning.Kind.SAVE_FAILED, message, cause));
  }
}
