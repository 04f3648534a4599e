package dev.worldstore.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.cli.output.Progress;
import dev.worldstore.internal.util.Folders;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Runs the demo's game in a JVM of its own, and kills it. */
final class DemoProcess {
  private DemoProcess() {}

  /** Returns the ticks that the game reported: at least {@code count}. */
  static List<Tick> playAndKill(Path saves, String slot, int count, Progress progress)
      throws IOException, InterruptedException {
    // A killed JVM cannot remove the native libraries that it unpacked.
    Path scratch = Files.createTempDirectory("worldstore-demo");
    try {
      Process game = start(saves, slot, scratch);
      try (BufferedReader output = game.inputReader(UTF_8)) {
        return watch(game, output, count, progress);
      } finally {
        game.destroyForcibly().waitFor();
      }
    } finally {
      Folders.discard(scratch);
    }
  }

  private static Process start(Path saves, String slot, Path scratch) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + scratch,
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
            "-cp",
            System.getProperty("java.class.path"),
            Game.class.getName(),
            saves.toString(),
            slot)
        .redirectErrorStream(true)
        .start();
  }

  private static List<Tick> watch(Process game, BufferedReader output, int count, Progress progress)
      throws IOException, InterruptedException {
    List<Tick> ticks = new ArrayList<>();
    List<String> otherLines = new ArrayList<>();
    boolean killed = false;
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      String text = line;
      Tick.parse(text).ifPresentOrElse(ticks::add, () -> otherLines.add(text));
      progress.advanceTo(Math.min(ticks.size(), count));
      if (ticks.size() >= count && !killed) {
        Thread.sleep(ThreadLocalRandom.current().nextInt(1000 / Game.TICKS_A_SECOND));
        // SIGKILL. Unlike Process.destroyForcibly, this leaves its last lines to be read.
        game.toHandle().destroyForcibly();
        killed = true;
      }
    }
    if (!killed) {
      throw new IOException("The game stopped by itself: " + String.join(" ", otherLines));
    }
    return ticks;
  }
}
