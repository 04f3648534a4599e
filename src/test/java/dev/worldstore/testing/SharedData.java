package dev.worldstore.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;

/** Other people's files, which are kept beside the project in {@code ../shared/data}. */
public final class SharedData {
  private SharedData() {}

  /** Returns a file or folder such as {@code edits/server-log.csv}, or skips the test. */
  public static Path path(String name) {
    Path path = Path.of("..", "shared", "data", name).toAbsolutePath().normalize();
    if (!Files.exists(path)) {
      // Maven counts skipped tests, but does not show why.
      System.err.println("Skipping a test: " + path + " is absent");
      abort(path + " is absent");
    }
    return path;
  }
}
