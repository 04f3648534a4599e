package dev.worldstore.testing;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class in a JVM of its own, with this JVM's class path, tuned to start cheaply. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Runs it to its end. Arguments are passed as their {@code toString()}. */
  public static Outcome run(Class<?> main, Object... args) {
    try (Child child = start(main, args)) {
      return child.finish();
    }
  }

  public static Child start(Class<?> main, Object... args) {
    return Child.start(command(List.of(), main, args));
  }

  /** The command alone, for {@link Child#start}, where it needs JVM options or an environment. */
  public static ProcessBuilder command(List<String> jvmOptions, Class<?> main, Object... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-ea",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-XX:SharedArchiveFile="))
        .forEach(command::add);
    // A killed JVM leaves its unpacked native libraries behind; here `mvn clean` finds them.
    Path scratch = Path.of("target", "child-tmp").toAbsolutePath();
    scratch.toFile().mkdirs();
    command.add("-Djava.io.tmpdir=" + scratch);
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    for (Object arg : args) {
      command.add(arg.toString());
    }
    return new ProcessBuilder(command);
  }
}
