package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Child;
import dev.worldstore.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Kills a game in the middle of an act, and checks a copy of what it left. The next game of that
 * act gets the original, unrecovered, so faults pile up as they would on a crashing server.
 */
final class Kills {
  private static final int KILLS_A_WORLD = 12;
  private static final long FIRST_SPAN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Path scratch;
  private final QuickJvm jvm;
  private final SplittableRandom random;
  private final Map<Act, Integer> kills = new EnumMap<>(Act.class);
  private final Map<Act, Double> spans = new EnumMap<>(Act.class);
  final Score score = new Score();

  Kills(Path scratch, QuickJvm jvm, long seed) {
    this.scratch = scratch;
    this.jvm = jvm;
    random = new SplittableRandom(seed);
  }

  void killDuring(Act act) throws IOException {
    Path folder = scratch.resolve(act.name());
    boolean json = act == Act.AUTOSAVE;
    int number = kills.merge(act, 1, Integer::sum);
    if (number % KILLS_A_WORLD == 1 || !Files.exists(folder)) {
      startAfresh(folder, json);
    }
    Path notes = folder.resolve("notes");
    double span = spans.getOrDefault(act, (double) FIRST_SPAN_NANOS);
    Outcome outcome;
    try (Child game = Child.start(jvm.command(folder, json, random.nextLong(), 1_000_000, act))) {
      game.readLine();
      LockSupport.parkNanos((long) (random.nextDouble() * span));
      outcome = game.kill();
    }
    // The delays come to span the act, however fast the machine: about one kill in seven is late.
    spans.put(act, span * (outcome.out().contains("done") ? 0.75 : 1.05));
    Promises promises = Promises.of(Files.readString(notes));
    Path copy = scratch.resolve("copy");
    Trees.replace(folder.resolve("saves"), copy);
    Score.Check check =
        () -> {
          assertThat(outcome.err()).as("what the game said before it was killed").isEmpty();
          Checker.check(copy, promises, json);
        };
    if (!score.trial(promises.moment(), "kill " + number + " of " + act, check)) {
      Files.move(folder, scratch.resolve("failed-" + score.trials()));
    }
  }

  private void startAfresh(Path folder, boolean json) throws IOException {
    Trees.delete(folder);
    List<String> notes = new ArrayList<>();
    Game game =
        new Game(folder.resolve("saves"), Game.OPTIONS, json, random.nextLong(), notes::add);
    game.open();
    game.play(random.nextInt(30));
    game.close();
    Files.writeString(folder.resolve("notes"), String.join("\n", notes) + "\n");
  }
}
