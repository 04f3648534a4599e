package dev.worldstore.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.worldstore.bench.frame.Fork;
import java.lang.management.ManagementFactory;

/** The time since it was made, by the clock and on the CPU. */
final class Meter {
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private final long startCpuNanos = SYSTEM.getProcessCpuTime();
  private final long startNanos = System.nanoTime();

  double seconds() {
    return Fork.secondsSince(startNanos);
  }

  /** Returns the CPU time of the whole process, with its native threads and garbage collector. */
  double cpuSeconds() {
    return (SYSTEM.getProcessCpuTime() - startCpuNanos) / 1e9;
  }
}
