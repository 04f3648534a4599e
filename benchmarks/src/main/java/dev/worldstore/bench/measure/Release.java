package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Trial;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** Release 1.0.0, as the jar of its command line. A trial run on it may use only its API. */
record Release(String jar) {
  private static final String VARIABLE = "WORLDSTORE_RELEASE";

  /** Returns the release, or notes that a measure is skipped for want of it. */
  static Optional<Release> orSkip(Run run, String measure) {
    String jar = System.getenv(VARIABLE);
    if (jar == null) {
      run.skipped(measure, VARIABLE + " does not name that release's worldstore-cli.jar");
    }
    return Optional.ofNullable(jar).map(Release::new);
  }

  /** As {@link Run#fork}, with the release in place of today's library. */
  Figures fork(Run run, Class<? extends Trial> trial, Object... args) throws Exception {
    return run.forkWith(jvmOptions(run), trial, args);
  }

  /** Returns the options of a JVM that has the release in place of today's library. */
  List<String> jvmOptions(Run run) throws URISyntaxException {
    List<String> options = new ArrayList<>(run.heap(1024));
    options.add("-cp");
    options.add(
        String.join(
            File.pathSeparator,
            jar,
            home(Trial.class),
            home(Histogram.class),
            home(LongSet.class)));
    return options;
  }

  private static String home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
