package dev.worldstore.minestom.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Prints the table of docs/minestom.md. Arguments: an Anvil world, and perhaps {@code --quick}. */
final class LoaderBenchmark {
  private static final int WARM_UP_ROUNDS = 8;
  private static final int ROUNDS = 11;

  public static void main(String[] args) throws IOException {
    boolean quick = List.of(args).contains("--quick");
    try (Sample sample = new Sample(Path.of(args[0]))) {
      Trial parallel = new Trial(new Contender.Anvil(true), sample);
      Trial serial = quick ? parallel : new Trial(new Contender.Anvil(false), sample);
      Trial store = new Trial(new Contender.Store(), sample);
      List<Trial> trials = Stream.of(parallel, serial, store).distinct().toList();
      int rounds = quick ? 1 : WARM_UP_ROUNDS + ROUNDS;
      for (int round = 0; round < rounds; round++) {
        System.err.print("\rRound " + (round + 1) + " of " + rounds);
        // In turns, so that a busy spell of the machine falls on all of them.
        for (Trial trial : trials) {
          if (round == WARM_UP_ROUNDS) {
            trial.forget();
          }
          trial.round(round == 0);
        }
      }
      System.err.println();
      System.out.printf(
          Locale.ROOT,
          "%d chunks, of which the edits touch %d. Java %s, %d cores. %s%n%n",
          sample.finished.size(),
          store.editedChunks,
          Runtime.version().feature(),
          Runtime.getRuntime().availableProcessors(),
          quick ? "One cold round: the times mean little." : ROUNDS + " rounds.");
      printTable(parallel, serial, store);
    }
  }

  private static void printTable(Trial parallel, Trial serial, Trial store) {
    System.out.println(
        "| | AnvilLoader | worldstore | Ratio | CPU: AnvilLoader | worldstore | Ratio |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    printBytes("Bytes of the sample, and of its import", parallel.sampleBytes, store.sampleBytes);
    printBytes("Bytes of the new world", parallel.writtenBytes, store.writtenBytes);
    for (Trial.Step step : Trial.Step.values()) {
      double theirs = Math.min(parallel.medianMillis(step), serial.medianMillis(step));
      double theirCpu = Math.min(parallel.meanCpuMillis(step), serial.meanCpuMillis(step));
      double ours = store.medianMillis(step);
      double ourCpu = store.meanCpuMillis(step);
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %s | %s | %s | %s | %s |%n",
          step.title,
          millis(theirs),
          millis(ours),
          ratio(theirs, ours),
          millis(theirCpu),
          millis(ourCpu),
          ratio(theirCpu, ourCpu));
    }
  }

  private static void printBytes(String title, long theirs, long ours) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %,d | %s | | | |%n",
        title,
        theirs,
        ours,
        ratio((double) theirs, (double) ours));
  }

  private static String millis(double value) {
    return value < 1 ? "< 1 ms" : String.format(Locale.ROOT, "%.0f ms", value);
  }

  private static String ratio(double theirs, double ours) {
    if (theirs < 1) {
      return "";
    }
    return theirs > 100 * ours ? "> 100×" : String.format(Locale.ROOT, "%.1f×", theirs / ours);
  }
}
