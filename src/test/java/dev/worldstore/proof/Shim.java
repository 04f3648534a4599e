package dev.worldstore.proof;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.worldstore.testing.Child;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Builds {@code src/test/c/faults.c}, and preloads it into a child. */
final class Shim {
  private static Path library;

  private Shim() {}

  /** Has the command's files below {@code root} watched, or skips the test if that cannot be. */
  static ProcessBuilder watching(Path root, ProcessBuilder command) {
    command.environment().put("LD_PRELOAD", library().toString());
    command.environment().put("FAULTS_ROOT", root.toString());
    return command;
  }

  private static synchronized Path library() {
    if (!System.getProperty("os.name").equals("Linux")) {
      skip("preloading the fault shim needs Linux");
    }
    if (library == null) {
      // LD_PRELOAD takes no path with a space in it, so this one stays relative.
      Path built = Path.of("target", "faults-" + ProcessHandle.current().pid() + ".so");
      built.toFile().deleteOnExit();
      String compile = "gcc -shared -fPIC -O1 -U_FORTIFY_SOURCE -pthread src/test/c/faults.c -o ";
      try (Child gcc = Child.start(new ProcessBuilder((compile + built).split(" ", -1)))) {
        String errors = gcc.finish().err();
        if (errors.contains(".h: No such file")) {
          skip("the C library's headers are not installed");
        }
        if (!built.toFile().exists()) {
          throw new AssertionError(errors);
        }
      } catch (UncheckedIOException e) {
        skip("gcc is not installed");
      }
      library = built;
    }
    return library;
  }

  static void skip(String why) {
    System.err.println("Skipping a test: " + why);
    abort(why);
  }
}
