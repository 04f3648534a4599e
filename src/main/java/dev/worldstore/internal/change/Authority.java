package dev.worldstore.internal.change;

import dev.worldstore.Autosave;
import dev.worldstore.Change;
import dev.worldstore.SaveSchedule;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.queue.WriteQueue;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Whether the local game is the one that writes to a world, and its last save when it stops being
 * so.
 */
public final class Authority {
  private final Engine engine;
  private final String refusal;
  private final List<Autosave> autosaves = new CopyOnWriteArrayList<>();

  public Authority(Engine engine) {
    this.engine = engine;
    refusal =
        "World '"
            + engine.state().slot()
            + "' has yielded authority, and takes no commits until takeAuthority()";
  }

  /** Adds an autosave, which also runs when authority is yielded and when the world is closed. */
  public Autosave autosave(World world, SaveSchedule schedule, Consumer<? super Change> save) {
    engine.open();
    engine.writer();
    Autosave autosave = new ScheduledSave(world, engine, schedule, save);
    autosaves.add(autosave);
    engine.beforeClose(
        () -> {
          if (isHeld()) {
            autosave.saveNow();
          }
        });
    return autosave;
  }

  public boolean isHeld() {
    return engine.state().queue().refusal() == null;
  }

  public synchronized void release() {
    WriteQueue queue = engine.open().queue();
    if (isHeld()) {
      autosaves.forEach(Autosave::saveNow);
      queue.refuse(refusal);
    }
    engine.flush();
  }

  public synchronized void take() {
    WriteQueue queue = engine.open().queue();
    String why = queue.refusal();
    if (why != null && !why.equals(refusal)) {
      throw new WorldStoreException.ReadOnly(why);
    }
    queue.refuse(null);
  }
}
