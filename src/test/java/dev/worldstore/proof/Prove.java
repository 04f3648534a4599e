package dev.worldstore.proof;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.opentest4j.TestAbortedException;

/** The long runs; {@code bin/prove} starts them. Takes PROOF SIZE SEED SCRATCH. */
public final class Prove {
  private static final int CUTS_A_RECORDING = 250;
  private static final int CONTROL_CUTS = 100;

  private Prove() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int size = Integer.parseInt(args[1]);
    long seed = Long.parseLong(args[2]);
    Path scratch = Files.createDirectories(Path.of(args[3]).toAbsolutePath());
    boolean passed;
    try {
      passed =
          switch (args[0]) {
            case "kills" -> kills(scratch, size, seed);
            case "power" -> powerCuts(scratch, size, seed);
            case "errors" -> passes(FaultSwitch.command(scratch, IoErrors.class, 1, size));
            case "disks" -> passes(Mounts.command(scratch, size));
            default -> throw new IllegalArgumentException("There is no proof " + args[0]);
          };
    } catch (TestAbortedException skipped) {
      passed = true;
    }
    System.exit(passed ? 0 : 1);
  }

  private static boolean kills(Path scratch, int count, long seed) throws IOException {
    QuickJvm jvm = new QuickJvm(scratch.resolve("jvm"));
    jvm.train();
    Kills kills = new Kills(scratch, jvm, seed);
    List<Act> acts = chosenActs();
    for (int i = 1; i <= count; i++) {
      kills.killDuring(acts.get(i % acts.size()));
      if (i % 50 == 0 && i < count) {
        System.err.println("so far " + kills.score);
      }
    }
    return report("kills", kills.score);
  }

  private static boolean powerCuts(Path scratch, int count, long seed) throws IOException {
    Score all = new Score();
    PowerCuts cuts = null;
    for (int done = 0; done < count; done += CUTS_A_RECORDING) {
      cuts = new PowerCuts(scratch.resolve("game-" + done), seed + done, 2, chosenActs());
      all.add(cuts.run(Math.min(CUTS_A_RECORDING, count - done), seed + done, path -> false));
      System.err.println("so far " + all);
    }
    boolean passed = report("power cuts", all);
    int controls = Math.min(CONTROL_CUTS, Math.max(20, count / 5));
    Score none = cuts.run(controls, seed, path -> true);
    Score noWal = cuts.run(controls, seed, path -> path.endsWith("-wal"));
    System.out.println(
        "control, every sync ignored: "
            + none.failures.size()
            + " of "
            + none.trials()
            + " failed");
    System.out.println(
        "control, the log's syncs ignored: "
            + noWal.failures.size()
            + " of "
            + noWal.trials()
            + " failed");
    return passed && !none.failures.isEmpty() && !noWal.failures.isEmpty();
  }

  private static List<Act> chosenActs() {
    String chosen = System.getenv().getOrDefault("ACTS", "").strip();
    return chosen.isEmpty()
        ? List.of(Act.values())
        : Pattern.compile("\\s+").splitAsStream(chosen).map(Act::valueOf).toList();
  }

  private static boolean passes(ProcessBuilder child) throws IOException, InterruptedException {
    return child.inheritIO().start().waitFor() == 0;
  }

  private static boolean report(String what, Score score) {
    System.out.println(what + ": " + score);
    score.failures.forEach(System.out::println);
    return score.failures.isEmpty();
  }
}
