package dev.worldstore.bench.measure;

import static dev.worldstore.bench.frame.Figures.format;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;
import dev.worldstore.bench.frame.Trial;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What a checked put costs the game's thread, against release 1.0.0, which checked less. */
public final class PutMeasure implements Measure {
  private static final String TODAY = "-";

  @Override
  public String name() {
    return "put";
  }

  @Override
  public void run(Run run) throws Exception {
    Optional<Release> release = Release.orSkip(run, title("a record"));
    if (release.isEmpty()) {
      return;
    }
    String jar = release.get().jar();
    int rounds = run.size(25, 2);
    List<Figures> nanos =
        run.forkInTurns(Putting.class, List.of(List.of(TODAY, rounds), List.of(jar, rounds)));
    for (String value : Puts.VALUES) {
      double today = nanos.get(0).get(value);
      double before = nanos.get(1).get(value);
      run.row(
          title(value),
          Target.atMost(1.3, "×"),
          today / before,
          format(today / 1e3) + " and " + format(before / 1e3) + " µs");
    }
  }

  private static String title(String value) {
    return "Game-thread time of putting " + value + ", against release 1.0.0";
  }

  /** Takes the jar to run {@link Puts} against, and the number of rounds. */
  public static final class Putting implements Trial {
    @Override
    @SuppressWarnings("unchecked") // Only the JDK's types are shared with the other class loader.
    public void run(Fork fork) throws Exception {
      ClassLoader loader = getClass().getClassLoader();
      if (!fork.text(0).equals(TODAY)) {
        URL own = getClass().getProtectionDomain().getCodeSource().getLocation();
        URL[] path = {fork.path(0).toUri().toURL(), own};
        loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
      }
      Class<?> type = loader.loadClass(Puts.class.getName());
      try (var puts = (AutoCloseable) type.getConstructor(Path.class).newInstance(fork.folder())) {
        // The first half warms up.
        for (int round = -fork.number(1); round < fork.number(1); round++) {
          for (String value : Puts.VALUES) {
            double nanos = ((ToDoubleFunction<String>) puts).applyAsDouble(value);
            if (round >= 0) {
              fork.report(value, nanos);
            }
          }
          fork.endTurn();
        }
      }
    }
  }
}
