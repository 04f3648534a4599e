package dev.worldstore.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.internal.util.Deadline;
import dev.worldstore.testing.Sneaky;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HandoffTest {
  private static final String FAILURES = "dev.worldstore.testing.Sneaky#failures";
  private static final Executor OWN_THREAD = work -> new Thread(work).start();

  private final List<Integer> done = new ArrayList<>();

  private static void runOnAHelper(Handoff handoff, Runnable work) {
    var unused = handoff.start(work);
    handoff.runStepsUntil(Deadline.NEVER);
  }

  /** The writer goes by a failure's class, so only a checked one may be wrapped. */
  private static void assertPassedOn(Throwable failure, Throwable thrown) {
    assertThat(failure instanceof IOException ? thrown.getCause() : thrown).isSameAs(failure);
  }

  @Test
  void whenNoHelperIsFree_theWriterDoesTheWork_andOnlyOnce() {
    List<Runnable> queued = new ArrayList<>();
    Handoff handoff = new Handoff(queued::add);
    handoff.run(() -> handoff.execute(() -> done.add(1)));
    assertThat(done).containsExactly(1);
    queued.get(0).run();
    assertThat(done).containsExactly(1);
  }

  @Test
  void theWriterRunsEveryStepInOrder() {
    Handoff handoff = new Handoff(OWN_THREAD);
    Thread writer = Thread.currentThread();
    runOnAHelper(
        handoff,
        () -> {
          assertThat(Thread.currentThread()).isNotSameAs(writer);
          assertThat(handoff.submit(Thread::currentThread).get()).isSameAs(writer);
          IntStream.range(0, 1000).forEach(i -> handoff.execute(() -> done.add(i)));
        });
    assertThat(done).isEqualTo(IntStream.range(0, 1000).boxed().toList());
  }

  @ParameterizedTest
  @MethodSource(FAILURES)
  void aStepThatFailsEndsTheHelper_andNoLaterOneRuns(Throwable failure) {
    Handoff handoff = new Handoff(OWN_THREAD);
    Runnable work =
        () -> {
          Supplier<Object> answer = handoff.submit(() -> Sneaky.raise(failure));
          handoff.execute(() -> done.add(1));
          var unused = answer.get();
        };
    assertThatThrownBy(() -> runOnAHelper(handoff, work))
        .satisfies(thrown -> assertPassedOn(failure, thrown));
    assertThat(done).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(FAILURES)
  void theHelpersFailureReachesTheWriter(Throwable failure) {
    assertThatThrownBy(() -> runOnAHelper(new Handoff(OWN_THREAD), () -> Sneaky.raise(failure)))
        .satisfies(thrown -> assertPassedOn(failure, thrown));
  }

  @Test
  void aHelperThatIsFarAheadWaits_untilTheHandoffIsClosed() {
    Handoff handoff = new Handoff(OWN_THREAD);
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    AtomicInteger handed = new AtomicInteger();
    CompletableFuture<Void> helper =
        handoff.start(
            () -> {
              thread.complete(Thread.currentThread());
              while (handed.incrementAndGet() < 1000) {
                handoff.execute(() -> done.add(1));
              }
            });
    Worlds.eventually(() -> thread.join().getState() == Thread.State.TIMED_WAITING);
    assertThat(helper).isNotDone();

    handoff.close();
    assertThat(helper).succeedsWithin(Duration.ofMinutes(1));
    assertThat(handoff.runStepsUntil(Deadline.NEVER)).isTrue();
    assertThat(handed).hasValueLessThan(20);
    assertThat(done).isEmpty();
  }
}
