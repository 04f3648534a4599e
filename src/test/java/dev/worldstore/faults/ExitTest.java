package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that ends in order saves what is committed, though the game has closed nothing. */
@Tag("slow")
class ExitTest {
  private static final int CHANGES = 100;
  private static final WorldOptions OPTIONS = WorldOptions.defaults().withBackups(false);

  @TempDir Path folder;

  /** Leaves one world open, and another to a shutdown hook of its own. */
  public static final class Game {
    public static void main(String[] args) {
      Saves saves = Saves.in(Path.of(args[0]));
      World forgotten = saves.open("forgotten", OPTIONS);
      World hooked = saves.open("hooked", OPTIONS);
      // Nothing is saved before the JVM has begun to end.
      List<Runnable> stalls = List.of(Worlds.stall(forgotten), Worlds.stall(hooked));
      for (int i = 0; i < CHANGES; i++) {
        edit(forgotten);
        edit(hooked);
      }
      Runnable hook =
          () -> {
            stalls.get(1).run();
            hooked.flush();
            edit(hooked);
            hooked.close();
            // Once this hook has ended, only the library's can keep the JVM alive.
            CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(stalls.get(0));
          };
      Runtime.getRuntime().addShutdownHook(new Thread(hook));
      System.out.println("committed");
      if (args[1].equals("exit")) {
        System.exit(0);
      }
      while (args[1].equals("signal")) {
        LockSupport.park();
      }
    }

    private static void edit(World world) {
      world.change("a").setBlock((int) world.revision(), 0, 0, world.blockId("stone")).commit();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit", "signal"})
  void everyCommitIsSavedAndTheGamesOwnHookStillWorks(String ending) {
    assumeFalse(Folders.WINDOWS && ending.equals("signal"), "Windows has no SIGTERM");
    Saves saves = Saves.in(folder);
    saves.create("forgotten", Worlds.SPEC, OPTIONS).close();
    saves.create("hooked", Worlds.SPEC, OPTIONS).close();
    try (Child game = ChildJvm.start(Game.class, folder, ending)) {
      assertThat(game.readLine()).isEqualTo("committed");
      if (ending.equals("signal")) {
        ProcessHandle.of(game.pid()).orElseThrow().destroy();
      }
      assertThat(game.finish().err()).doesNotContain("Exception");
    }
    try (World forgotten = saves.open("forgotten", OPTIONS);
        World hooked = saves.open("hooked", OPTIONS)) {
      assertThat(forgotten.revision()).isEqualTo(CHANGES);
      assertThat(hooked.revision()).isEqualTo(CHANGES + 1);
    }
  }
}
