package dev.worldstore.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.SaveSchedule;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.ClassPath;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plugin that bundles the library and all its dependencies leaves nothing behind. */
class UnloadTest {
  @TempDir Path folder;

  /** Uses the library on the host's thread, which outlives it. */
  public static final class Plugin implements Consumer<Path> {
    @Override
    public void accept(Path folder) {
      new SmallGame().apply(folder);
      Saves saves = Saves.in(folder);
      WorldOptions options =
          WorldOptions.defaults()
              .withTerrain((dimension, x, y, z) -> World.NO_BLOCK)
              .withListener(Runnable::run, new WorldListener() {});
      try (World world = saves.open("w", options)) {
        world.autosave(SaveSchedule.defaults(), save -> {}).closeOnShutdown();
        long revision = world.change("a").setBlock(99, 0, 0, world.blockId("stone")).commit();
        world.whenDurable(revision).join();
        world.readAsync(same -> same.readArea(Box.of(0, 0, 0, 99, 9, 9))).join();
        world.query("SELECT * FROM block_edits", Duration.ofMinutes(1), row -> true);
        world.exportJson(OutputStream.nullOutputStream());
        world.care().backup();
        world.care().verify();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      saves.list();
    }
  }

  /** Loads the plugin twice, so that the second loader must load the native libraries again. */
  public static final class Host {
    public static void main(String[] args) throws Exception {
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      for (int run = 0; run < 2; run++) {
        WeakReference<ClassLoader> loader = runPlugin(Path.of(args[0]));
        Set<Thread> left = new HashSet<>(Thread.getAllStackTraces().keySet());
        left.removeAll(before);
        for (Thread thread : left) {
          // Less than the time for which an idle thread is kept while a world is open.
          thread.join(4000);
        }
        List<String> alive = left.stream().filter(Thread::isAlive).map(Thread::getName).toList();
        left.clear();
        for (int i = 0; i < 20 && !loader.refersTo(null); i++) {
          System.gc();
          Thread.sleep(10);
        }
        System.out.println("threads " + alive + ", collected " + loader.refersTo(null));
      }
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> runPlugin(Path folder) throws Exception {
      List<Path> path = new ArrayList<>(ClassPath.dependencies());
      path.addAll(ClassPath.library());
      path.add(ClassPath.tests());
      Thread self = Thread.currentThread();
      ClassLoader own = self.getContextClassLoader();
      try (URLClassLoader loader =
          new URLClassLoader(ClassPath.urls(path), ClassLoader.getPlatformClassLoader())) {
        self.setContextClassLoader(loader);
        Class<?> plugin = loader.loadClass(Plugin.class.getName());
        ((Consumer<Path>) plugin.getConstructor().newInstance()).accept(folder);
        return new WeakReference<>(loader);
      } finally {
        self.setContextClassLoader(own);
      }
    }
  }

  @Test
  void afterTheLastCloseNoThreadIsLeftAndTheClassLoaderIsCollected() {
    assertThat(ChildJvm.run(Host.class, folder).successfulLines())
        .containsExactly("threads [], collected true", "threads [], collected true");
  }
}
