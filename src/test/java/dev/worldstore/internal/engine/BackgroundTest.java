package dev.worldstore.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BackgroundTest {
  static Stream<Runnable> failures() {
    return Stream.of(
        () -> {
          throw new IllegalStateException();
        },
        () -> {
          throw new OutOfMemoryError();
        },
        () -> {
          throw new UnsatisfiedLinkError();
        });
  }

  /** A thread that dies goes to the game's handler of uncaught exceptions, which often exits. */
  @ParameterizedTest
  @MethodSource("failures")
  void aHelperOutlivesWorkThatFails(Runnable failure) throws Exception {
    Executor helper = Background.helper("helper", 4);
    CompletableFuture<Thread> before = new CompletableFuture<>();
    CompletableFuture<Thread> after = new CompletableFuture<>();
    helper.execute(() -> before.complete(Thread.currentThread()));
    helper.execute(failure);
    helper.execute(() -> after.complete(Thread.currentThread()));
    assertThat(after.get(1, TimeUnit.MINUTES)).isSameAs(before.join());
  }
}
