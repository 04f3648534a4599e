package dev.worldstore.internal.folder;

import dev.worldstore.internal.engine.Background;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.world.OpenWorld;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * A JVM's first opening spends half its time unpacking SQLite. Meanwhile another core can load the
 * classes of an open world. They are linked but not initialised, so none of their code runs.
 */
final class Preload implements Runnable {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private final Set<Class<?>> seen = new HashSet<>();

  private Preload() {}

  static void once() {
    if (!STARTED.getAndSet(true)) {
      Background.run(new Preload());
    }
  }

  @Override
  public void run() {
    try {
      for (Class<?> root :
          List.of(
              SqlTransaction.class,
              WorldState.class,
              SqliteStorage.class,
              OpenWorld.class,
              WritingCare.class,
              BoxBlocks.class)) {
        link(root);
      }
    } catch (RuntimeException | LinkageError e) {
      LoggerFactory.getLogger("dev.worldstore").debug("Classes will be loaded as they are used", e);
    }
  }

  private void link(Class<?> type) {
    String name = type.getName();
    if ((name.startsWith("dev.worldstore.") || name.startsWith("com.zaxxer.")) && seen.add(type)) {
      for (Field field : type.getDeclaredFields()) {
        link(field.getType());
      }
    }
  }
}
