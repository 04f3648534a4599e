package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Saves;
import dev.worldstore.Warning;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Fails the Nth file call of a short game, for each N. Whatever fails must throw the store's own
 * exception and work when it is repeated, saving must resume by itself, and nothing may be lost.
 */
final class IoErrors {
  private static final long OUTAGE_MILLIS = 150;

  private final FaultSwitch faults = new FaultSwitch();
  private final Path saves = FaultSwitch.root().resolve("saves");
  private final Path start = FaultSwitch.root().resolveSibling("start");
  private final List<String> earlierNotes = new ArrayList<>();
  private final Score score = new Score();
  private long calls;

  private IoErrors() throws IOException {
    Game game = new Game(start, Game.OPTIONS, false, 1, earlierNotes::add);
    game.open();
    game.play(8);
    game.close();
  }

  /** Takes FIRST STRIDE: the calls to fail. It runs with the shim, and exits 1 on any failure. */
  public static void main(String[] args) throws IOException {
    IoErrors errors = new IoErrors();
    errors.checkWithoutWal();
    int stride = Integer.parseInt(args[1]);
    errors.play(0, 0, 0);
    long undisturbed = errors.calls;
    // Threads shift the count a little, so the end is the first N that a run does not reach.
    for (long n = Integer.parseInt(args[0]);
        n <= Math.max(undisturbed, errors.calls) && n < 2 * undisturbed;
        n += stride) {
      long call = n;
      int error = n % 3 == 0 ? FaultSwitch.ENOSPC : FaultSwitch.EIO;
      errors.score.trial("once", "call " + n, () -> errors.play(call, error, 0));
      errors.score.trial("outage", "call " + n, () -> errors.play(call, error, OUTAGE_MILLIS));
    }
    System.out.println("a run of " + undisturbed + " calls, " + errors.score);
    errors.score.failures.forEach(System.out::println);
    System.exit(errors.score.failures.isEmpty() ? 0 : 1);
  }

  private void checkWithoutWal() throws IOException {
    Trees.replace(start, saves);
    faults.refuseSharedMemory(true);
    assertThatThrownBy(() -> Saves.in(saves).open(Game.SLOT))
        .isExactlyInstanceOf(WorldStoreException.class)
        .hasMessageContaining("keep saves on a local disk");
    assertThatThrownBy(() -> Saves.in(saves).create("new", Game.SPEC))
        .isExactlyInstanceOf(WorldStoreException.class)
        .hasMessageContaining("keep saves on a local disk");
    faults.refuseSharedMemory(false);
    assertThat(saves.toFile().list()).containsExactly(Game.SLOT);
    Checker.check(saves, Promises.of(String.join("\n", earlierNotes)), false);
  }

  private void play(long call, int error, long millis) throws IOException {
    Trees.replace(start, saves);
    Promises promises = Promises.of(String.join("\n", earlierNotes));
    WorldListener admin =
        new WorldListener() {
          @Override
          public void onWarning(Warning warning) {
            if (warning.kind() == Warning.Kind.SAVE_FAILED) {
              faults.heal();
            }
          }
        };
    Game game =
        new Game(saves, Game.OPTIONS.withListener(Runnable::run, admin), false, 1, promises::note);
    faults.failAt(call, error, millis);
    try {
      untilDone(game::open);
      game.play(3);
      untilDone(() -> game.world().care().backup());
      game.play(1);
      untilDone(() -> game.world().care().compaction().run());
      game.step();
      game.close();
    } finally {
      calls = faults.calls();
      faults.heal();
      game.close();
    }
    assertThat(promises.step).isEqualTo(13);
    assertThat(saves.resolve("w/set-aside")).as("a sound world was not repaired").doesNotExist();
    Checker.check(saves, promises, false);
  }

  private void untilDone(Runnable call) {
    try {
      call.run();
    } catch (WorldStoreException e) {
      faults.heal();
      // SQLite cannot tell a failed read from a bad sector, which is damage.
      if (!(faults.aReadFailed() && e instanceof WorldStoreException.Damaged)) {
        assertThat(e).isExactlyInstanceOf(WorldStoreException.class);
      }
      call.run();
    }
  }
}
