package dev.worldstore.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** A child process. No wait on it lasts for ever, and closing it kills it. */
public final class Child implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 180;

  private final Process process;
  private final BufferedReader out;
  private final Future<String> err;

  private Child(Process process) {
    this.process = process;
    this.out = process.inputReader(UTF_8);
    // Under Wine, readAllBytes fails on a pipe.
    this.err =
        inBackground(
            () -> {
              StringWriter text = new StringWriter();
              process.errorReader(UTF_8).transferTo(text);
              return text.toString();
            });
  }

  public static Child start(ProcessBuilder builder) {
    try {
      return new Child(builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  /** Writes a line to its standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for the next line of its standard output, and fails the test if that has ended. */
  public String readLine() {
    String line = await(inBackground(out::readLine));
    if (line == null) {
      throw new AssertionError("The child ended early: " + finish());
    }
    return line;
  }

  /** Closes its standard input, and waits for its end and the output that was not yet read. */
  public Outcome finish() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // It has stopped reading; the outcome says why.
    }
    Future<String> rest =
        inBackground(() -> out.lines().map(line -> line + "\n").collect(Collectors.joining()));
    String output = await(rest);
    CompletableFuture<Process> exit = process.onExit();
    return new Outcome(await(exit).exitValue(), output, await(err));
  }

  /** Kills it without warning (SIGKILL). What it wrote before is in the outcome. */
  public Outcome kill() {
    // Process.destroyForcibly would also close the pipes.
    process.toHandle().destroyForcibly();
    return finish();
  }

  @Override
  public void close() {
    await(process.destroyForcibly().onExit());
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "child-output");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private <T> T await(Future<T> future) {
    try {
      return future.get(PATIENCE_SECONDS, SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      process.destroyForcibly();
      throw new AssertionError("Gave up waiting for child process " + pid(), e);
    }
  }
}
