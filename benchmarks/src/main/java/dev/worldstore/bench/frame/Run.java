package dev.worldstore.bench.frame;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;

/** What a {@link Measure} works with: it starts trials here, and writes its rows here. */
public final class Run {
  private static final List<String> JVM_OPTIONS =
      List.of(
          "--enable-native-access=ALL-UNNAMED", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");

  private final boolean quick;
  private final Path data;
  private final Path folder;
  private final List<Results.Row> rows = new ArrayList<>();
  private final List<Table> tables = new ArrayList<>();

  public Run(boolean quick, Path data, Path folder) {
    this.quick = quick;
    this.data = data;
    this.folder = folder;
  }

  /** Returns a size for the full run, or for the quick one. */
  public int size(int full, int whenQuick) {
    return quick ? whenQuick : full;
  }

  /** Returns a folder that lasts for this measure, for worlds that several trials share. */
  public Path folder() {
    return folder;
  }

  /** Returns a file of outside data, such as {@code edits/server-log.csv}, if it is there. */
  public Optional<Path> data(String name) {
    return Optional.of(data.resolve(name)).filter(Files::exists);
  }

  /** Returns the options for a heap that is touched first, so that no trial pays for new pages. */
  public List<String> heap(int megabytes) {
    return List.of(
        "-Xms" + megabytes + "m",
        "-Xmx" + megabytes + "m",
        quick ? "-XX:-AlwaysPreTouch" : "-XX:+AlwaysPreTouch");
  }

  /** Runs a trial in a new JVM with a heap of 1 GB. The arguments are passed as text. */
  public Figures fork(Class<? extends Trial> trial, Object... args)
      throws IOException, InterruptedException {
    return forkWith(heap(1024), trial, args);
  }

  /** Runs a trial in a new JVM with options of its own. */
  public Figures forkWith(List<String> jvmOptions, Class<? extends Trial> trial, Object... args)
      throws IOException, InterruptedException {
    return forkInTurnsWith(List.of(jvmOptions), trial, args).get(0);
  }

  /**
   * Runs a trial once for each list of arguments, in JVMs that {@linkplain Fork#endTurn take
   * turns}. A machine's speed drifts, and so it drifts alike for all that are compared.
   */
  public List<Figures> forkInTurns(Class<? extends Trial> trial, List<? extends List<?>> argsOfEach)
      throws IOException, InterruptedException {
    return inTurns(Collections.nCopies(argsOfEach.size(), heap(1024)), trial, argsOfEach);
  }

  /** As {@link #forkInTurns}, with the same arguments and a list of options for each JVM. */
  public List<Figures> forkInTurnsWith(
      List<List<String>> optionsOfEach, Class<? extends Trial> trial, Object... args)
      throws IOException, InterruptedException {
    return inTurns(optionsOfEach, trial, Collections.nCopies(optionsOfEach.size(), List.of(args)));
  }

  private List<Figures> inTurns(
      List<List<String>> optionsOfEach,
      Class<? extends Trial> trial,
      List<? extends List<?>> argsOfEach)
      throws IOException, InterruptedException {
    List<Jvm> all = new ArrayList<>();
    try (Scratch scratch = Scratch.in(folder)) {
      for (int i = 0; i < argsOfEach.size(); i++) {
        all.add(
            new Jvm(scratch.path(), jvmOptions(optionsOfEach.get(i)), trial, argsOfEach.get(i)));
      }
      takeTurns(all);
      List<Figures> figures = new ArrayList<>();
      for (Jvm jvm : all) {
        figures.add(jvm.figures());
        System.err.println(
            "   " + jvm.name().replace(folder.toString(), ".") + ": " + jvm.figures());
      }
      return figures;
    }
  }

  private static void takeTurns(List<Jvm> all) throws IOException, InterruptedException {
    try {
      for (Queue<Jvm> waiting = new ArrayDeque<>(all); !waiting.isEmpty(); ) {
        Jvm next = waiting.remove();
        if (next.takeTurn()) {
          waiting.add(next);
        }
      }
    } finally {
      for (Jvm jvm : all) {
        jvm.stop();
      }
    }
  }

  /** Returns the options that every trial's JVM gets, and some more. */
  public static List<String> jvmOptions(List<String> more) {
    return Stream.concat(JVM_OPTIONS.stream(), more.stream()).toList();
  }

  /** Adds a row with a target. {@code detail} gives the figures that the value comes from. */
  public void row(String measure, Target target, double value, String detail) {
    String measured = Figures.format(value) + target.unit();
    String verdict = target.isMetBy(value) ? ", met" : ", MISSED";
    rows.add(new Results.Row(measure, measured, detail, target.describe() + verdict));
  }

  /** Adds a row that is only shown. */
  public void row(String measure, double value, String unit, String detail) {
    rows.add(new Results.Row(measure, Figures.format(value) + unit, detail, ""));
  }

  public void skipped(String measure, String why) {
    rows.add(new Results.Row(measure, "not measured", why, ""));
  }

  /** Adds a table, and returns it to be filled. */
  public Table table(Table table) {
    tables.add(table);
    return table;
  }

  Results results() {
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    String machine =
        String.format(
            "%s run on %d cores, %d GB of memory, %s on %s, Java %s",
            quick ? "Quick" : "Full",
            Runtime.getRuntime().availableProcessors(),
            Math.round(memory / 1e9),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"));
    return new Results(machine, rows, tables);
  }
}
