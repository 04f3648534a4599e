package dev.worldstore.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.worldstore.testing.Worlds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The threads and the memory that worlds share. */
class PoolTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final Pool single = new Pool("single", 1, 1, LONG);
  private final CountDownLatch released = new CountDownLatch(1);
  private final AtomicInteger runs = new AtomicInteger();

  @BeforeEach
  void keepThreads() {
    Threads.retain();
  }

  @AfterEach
  void endThreads() {
    released.countDown();
    Threads.release();
  }

  private void block() {
    runs.incrementAndGet();
    Deadline.after(LONG).await(released);
  }

  private static Thread threadOfNextJob(Pool pool) {
    CompletableFuture<Thread> job = CompletableFuture.supplyAsync(Thread::currentThread, pool);
    assertThat(job).succeedsWithin(LONG);
    return job.join();
  }

  @Test
  void requestsDuringARunBecomeOneMoreRun() {
    Task task = new Task(single, this::block);
    task.runNow();
    Worlds.eventually(() -> runs.get() == 1);
    for (int i = 0; i < 100; i++) {
      task.runNow();
    }
    released.countDown();
    Worlds.eventually(() -> runs.get() >= 2);
    CountDownLatch later = new CountDownLatch(1);
    var unused = Threads.schedule(() -> single.execute(later::countDown), 50_000_000);
    assertThat(Deadline.after(LONG).await(later)).isTrue();
    assertThat(runs).hasValue(2);
  }

  @Test
  void theEarliestRequestCountsAndNoneAfterAStop() {
    Task task = new Task(single, runs::incrementAndGet);
    task.runWithin(Duration.ofDays(1));
    task.runWithin(Duration.ofMillis(1));
    task.runWithin(Duration.ofDays(1));
    Worlds.eventually(() -> runs.get() == 1);
    task.stop(Deadline.NEVER);
    task.runNow();
    threadOfNextJob(single);
    assertThat(runs).hasValue(1);
  }

  @Test
  void aTaskThatFailsKillsNoThreadAndRunsAgain() {
    Thread thread = threadOfNextJob(single);
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    thread.setUncaughtExceptionHandler((unused, e) -> uncaught.add(e));
    Task task =
        new Task(
            single,
            () -> {
              runs.incrementAndGet();
              throw new StackOverflowError("on purpose");
            });
    task.runNow();
    Worlds.eventually(() -> runs.get() == 1);
    task.runNow();
    Worlds.eventually(() -> runs.get() == 2);
    assertThat(threadOfNextJob(single)).isSameAs(thread);
    assertThat(uncaught).isEmpty();
  }

  @Test
  void manyMoreBlockedJobsThanThreadsHoldUpNoOtherAndTheExtraThreadsEnd() {
    Pool pool = new Pool("small", 2, 100, Duration.ofMillis(2));
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    for (int i = 0; i < 40; i++) {
      pool.execute(
          () -> {
            threads.add(Thread.currentThread());
            block();
          });
    }
    threadOfNextJob(pool);
    Worlds.eventually(() -> threads.size() == 40);
    released.countDown();
    Worlds.eventually(() -> threads.stream().filter(Thread::isAlive).count() <= 2);
  }

  @Test
  void noThreadIsAddedWhileAClassIsBeingLoaded() {
    Pool pool = new Pool("cold", 1, 2, Duration.ofMillis(2));
    ClassLoader slow =
        new ClassLoader() {
          @Override
          public synchronized Class<?> loadClass(String name) {
            return Object.class;
          }
        };
    CountDownLatch second = new CountDownLatch(1);
    synchronized (slow) {
      Threads.HELPERS.execute(
          () -> assertThatNoException().isThrownBy(() -> slow.loadClass("any")));
      Worlds.eventually(Threads::areLoadingClasses);
      pool.execute(this::block);
      pool.execute(second::countDown);
      assertThat(Deadline.after(Duration.ofMillis(100)).await(second)).isFalse();
    }
    assertThat(Deadline.after(LONG).await(second)).isTrue();
  }

  @Test
  void aSlowJobLetsQuickOnesGoFirstButNotForEver() {
    List<String> order = new CopyOnWriteArrayList<>();
    single.execute(this::block);
    single.execute(() -> order.add("slow"), Duration.ofMillis(200).toNanos());
    Deadline due = Deadline.after(Duration.ofMillis(201));
    single.execute(() -> order.add("very slow"), LONG.toNanos());
    Worlds.eventually(due::hasPassed);
    single.execute(() -> order.add("quick"));
    released.countDown();
    Worlds.eventually(() -> order.size() == 3);
    assertThat(order).containsExactly("slow", "quick", "very slow");
  }

  @Test
  void worldsBorrowWhatOthersLeaveFreeAndASizeThatTheGameSetsIsKept() {
    MemoryBudget budget = new MemoryBudget(1 << 20);
    List<MemoryBudget.Share> shares = new ArrayList<>();
    long[] used = new long[100];
    for (int i = 0; i < used.length; i++) {
      int world = i;
      MemoryBudget.Share share = budget.share(null);
      Runnable fill =
          () -> {
            used[world] = share.limit();
            share.use(used[world]);
          };
      share.open(fill);
      shares.add(share);
      assertThat(used[world]).isGreaterThanOrEqualTo((1 << 19) / shares.size());
      assertThat(Arrays.stream(used).sum()).isLessThanOrEqualTo(3 << 19);
    }
    assertThat(budget.share(5L << 30).limit()).isEqualTo(5L << 30);
    shares.subList(1, shares.size()).forEach(MemoryBudget.Share::close);
    assertThat(shares.get(0).limit()).isEqualTo(1 << 20);
  }
}
