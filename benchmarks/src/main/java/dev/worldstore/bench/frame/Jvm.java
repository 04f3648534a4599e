package dev.worldstore.bench.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The process of one trial. It works only during its turns, and starts with the first. */
final class Jvm {
  private static final long LIMIT_MINUTES = 15;

  private final String name;
  private final List<String> command = new ArrayList<>();
  private final Path answer;
  private Process process;
  private BufferedReader output;
  private volatile boolean overdue;

  Jvm(Path parent, List<String> options, Class<? extends Trial> trial, List<?> args)
      throws IOException {
    List<String> texts = args.stream().map(String::valueOf).toList();
    name = trial.getSimpleName() + " " + String.join(" ", texts);
    Path folder = Scratch.in(parent).path();
    Path work = Files.createDirectory(folder.resolve("work"));
    answer = folder.resolve("figures");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Of two class paths the last counts, so the options may give another.
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(options);
    command.add(Fork.class.getName());
    command.addAll(List.of(trial.getName(), work.toString(), answer.toString()));
    command.addAll(texts);
  }

  /** Lets it work until it {@linkplain Fork#endTurn ends its turn}; false if it has finished. */
  boolean takeTurn() throws IOException, InterruptedException {
    if (process == null) {
      start();
    } else {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    }
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.equals(Fork.END_OF_TURN)) {
        return true;
      }
      System.err.println(line);
    }
    if (process.waitFor() != 0) {
      throw new IOException(
          overdue
              ? name + " did not end in " + LIMIT_MINUTES + " minutes"
              : name + " failed with status " + process.exitValue());
    }
    return false;
  }

  private void start() throws IOException {
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    output = process.inputReader(UTF_8);
    CompletableFuture.delayedExecutor(LIMIT_MINUTES, TimeUnit.MINUTES)
        .execute(
            () -> {
              overdue = true;
              process.toHandle().destroyForcibly();
            });
  }

  String name() {
    return name;
  }

  /** Returns what it reported, once it has finished. */
  Figures figures() throws IOException {
    return Figures.parse(Files.readAllLines(answer));
  }

  void stop() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }
}
