package dev.worldstore.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Child;
import dev.worldstore.testing.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A short, seeded run of each proof. {@code bin/prove} has the long ones. */
@Tag("slow")
class ShortProofTest {
  private static final long SEED = 1;

  @TempDir Path scratch;

  @Test
  void aKillInAnyActLeavesExactlyRevisionsOneToN() throws IOException {
    Kills kills = new Kills(scratch, new QuickJvm(scratch.resolve("jvm")), SEED);
    for (Act act : Act.values()) {
      kills.killDuring(act);
    }
    kills.killDuring(Act.PLAY);
    assertThat(kills.score.failures).isEmpty();
  }

  @Test
  void aPowerCutLosesNothingDurableUnlessTheDiskIgnoresSyncs() throws IOException {
    PowerCuts cuts = new PowerCuts(scratch, SEED, 1, List.of(Act.values()));
    Score score = cuts.run(36, SEED, path -> false);
    assertThat(score.failures).isEmpty();
    assertThat(score.moments).hasSize(Act.values().length + 1);
    Score amidSavingOver = cuts.runAfterRenamesTo("/saves/" + Game.COPY, 4, SEED);
    assertThat(amidSavingOver.trials()).isPositive();
    assertThat(amidSavingOver.failures).isEmpty();
    assertThat(cuts.run(24, SEED, path -> true).failures).isNotEmpty();
  }

  @Test
  void anIoErrorLosesNothingAndSavingResumes() throws IOException {
    assertPasses(FaultSwitch.command(scratch, IoErrors.class, 7, 61), " 0 failed");
  }

  @Test
  void fullReadOnlyAndNoexecFileSystemsWorkOrNameTheCause() throws IOException {
    assertPasses(Mounts.command(scratch, 2), "2 full disks passed");
  }

  private static void assertPasses(ProcessBuilder command, String report) {
    try (Child child = Child.start(command)) {
      Outcome outcome = child.finish();
      assertThat(outcome.out()).as(outcome.err()).contains(report);
      assertThat(outcome.exitCode()).isZero();
    }
  }
}
