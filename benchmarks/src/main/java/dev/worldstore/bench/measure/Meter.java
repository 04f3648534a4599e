package dev.worldstore.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.worldstore.bench.frame.Fork;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.stream.Stream;

/** The time since it was made, by the clock and on the CPU. */
final class Meter {
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final long startCpuNanos = SYSTEM.getProcessCpuTime();
  private final long startOwnNanos = THREADS.getCurrentThreadCpuTime();
  private final long startWriterNanos = writerNanos();
  private final long startNanos = System.nanoTime();

  double seconds() {
    return Fork.secondsSince(startNanos);
  }

  /** Returns the CPU time of the whole process, with its native threads and garbage collector. */
  double cpuSeconds() {
    return (SYSTEM.getProcessCpuTime() - startCpuNanos) / 1e9;
  }

  /** Returns the CPU time of the thread that made it, which must be the caller. */
  double ownSeconds() {
    return (THREADS.getCurrentThreadCpuTime() - startOwnNanos) / 1e9;
  }

  /**
   * Returns the CPU time of the stores' writer threads, and of those that resolve or encode for
   * them.
   */
  double writerSeconds() {
    return (writerNanos() - startWriterNanos) / 1e9;
  }

  private static boolean isWriter(String threadName) {
    return Stream.of("-writer", "-helper", "-encoder").anyMatch(threadName::contains);
  }

  /** Returns the heap in use after a full collection, without what threads allocate since. */
  static double liveHeapMegabytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToDouble(pool -> (double) pool.getCollectionUsage().getUsed() / 1e6)
        .sum();
  }

  private static long writerNanos() {
    long nanos = 0;
    for (ThreadInfo thread : THREADS.getThreadInfo(THREADS.getAllThreadIds())) {
      if (thread != null && isWriter(thread.getThreadName())) {
        nanos += Math.max(0, THREADS.getThreadCpuTime(thread.getThreadId()));
      }
    }
    return nanos;
  }
}
