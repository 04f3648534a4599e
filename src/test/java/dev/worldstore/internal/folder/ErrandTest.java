package dev.worldstore.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Worlds;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ErrandTest {
  /** Each batch asks for a backup until the first is done, which may take minutes. */
  @Test
  void whatFallsDueDuringALongRunBecomesOneMoreRun() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    AtomicInteger runs = new AtomicInteger();
    Errand errand =
        new Errand(
            () -> {
              runs.incrementAndGet();
              released.join();
            });
    errand.schedule(0);
    Worlds.eventually(() -> runs.get() == 1);
    for (int i = 0; i < 20; i++) {
      errand.schedule(0);
      // All timers share one thread, so this one fires after the errand's.
      new CompletableFuture<>().completeOnTimeout(true, 1, TimeUnit.MILLISECONDS).join();
    }
    released.complete(null);
    Worlds.eventually(() -> runs.get() >= 2);
    errand.stop();
    assertThat(runs.get()).isEqualTo(2);
  }
}
