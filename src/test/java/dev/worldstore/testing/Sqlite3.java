package dev.worldstore.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The stock {@code sqlite3} shell, as an admin would run it. Tests are skipped without one. */
public final class Sqlite3 {
  private Sqlite3() {}

  /** Runs SQL that must succeed, and returns a line a row, with {@code |} between the columns. */
  public static List<String> query(Path database, String sql) {
    try (Child shell = start(database)) {
      shell.send(sql + "\n;");
      return shell.finish().successfulLines();
    }
  }

  /** Starts a shell that takes its SQL from {@link Child#send}, for instance to hold a lock. */
  public static Child start(Path database) {
    return Child.start(
        new ProcessBuilder(
            executable().toString(),
            "-batch",
            "-bail",
            "-list",
            "-noheader",
            "-cmd",
            ".timeout 30000",
            database.toAbsolutePath().toString()));
  }

  private static Path executable() {
    String name = File.separatorChar == '\\' ? "sqlite3.exe" : "sqlite3";
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(
            () -> {
              System.err.println("Skipping a test: sqlite3 is not installed");
              return abort("sqlite3 is not installed");
            });
  }
}
