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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plugin that bundles the library and all its dependencies leaves nothing behind. */
@Tag("slow")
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

  /**
   * Reloads the plugin, whose second loader must load the native libraries again. Only the first
   * must go, because Java 17 itself holds on to the record class that it linked last.
   */
  public static final class Host {
    public static void main(String[] args) throws Exception {
      // SQLite's driver runs uname, and the JDK keeps the thread that waited for it for a minute.
      String java = ProcessHandle.current().info().command().orElseThrow();
      new ProcessBuilder(java, "-fullversion").start().waitFor();
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      WeakReference<ClassLoader> first = runPlugin(Path.of(args[0]));
      System.out.println("threads " + threadsBeside(before));
      runPlugin(Path.of(args[0]));
      System.out.println("threads " + threadsBeside(before));
      for (int i = 0; i < 20 && !first.refersTo(null); i++) {
        System.gc();
        Thread.sleep(10);
      }
      System.out.println("collected " + first.refersTo(null));
    }

    private static List<String> threadsBeside(Set<Thread> before) throws InterruptedException {
      Set<Thread> left = new HashSet<>(Thread.getAllStackTraces().keySet());
      left.removeAll(before);
      for (Thread thread : left) {
        // Less than the time for which an idle thread is kept while a world is open.
        thread.join(4000);
      }
      return left.stream().filter(Thread::isAlive).map(Thread::getName).toList();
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
        .containsExactly("threads []", "threads []", "collected true");
  }
}
