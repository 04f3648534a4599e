package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  @Test
  void everyCommandIsListedAndExplainsItself() {
    Set<String> names = Commands.neededFor("").keySet();
    String overview = Cli.run("--help").successfulOutput();

    assertThat(names)
        .contains("demo", "create", "list", "info", "delete", "apply", "get", "sql", "hash")
        .allSatisfy(
            name -> {
              Outcome help = Cli.run(name, "--help");
              assertThat(overview).contains("\n  " + name + " ");
              assertThat(help.successfulOutput()).contains("Usage: worldstore " + name);
              assertThat(help.err()).isEmpty();
            });
    assertThat(Cli.run("help", "apply").out()).isEqualTo(Cli.run("apply", "-h").out());
  }

  @Test
  void onlyTheCommandThatRunsIsBuilt() {
    assertThat(Commands.neededFor("hash")).containsOnlyKeys("hash");
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThat(Cli.run().refusal(2)).contains("Commands:");
    assertThat(Cli.run("aply").refusal(2))
        .contains("Unknown command: 'aply'", "Did you mean apply?");
    assertThat(Cli.run("apply", "w").refusal(2)).contains("FILE", "worldstore apply --help");
    assertThat(Cli.run("get", "w", 1, 2).refusal(2)).contains("X Y Z");
    assertThat(Cli.run("get", "w", 1, 2, 3, "--points", "f").refusal(2)).contains("either");
    assertThat(Cli.run("get", "w", 1, 2, "high").refusal(2)).contains("'high'");
    assertThat(Cli.run("get", "w", 1, 2, 3, "--dimension", "moon").refusal(2)).contains("nether");
    assertThat(Cli.run("sql", "w", "q", "--format", "xml").refusal(2)).contains("xml");
    assertThat(Cli.run("demo", "--seconds", 0).refusal(2)).contains("1 to 600");
    assertThat(Cli.run("list", "d", "--json", "--format", "csv").refusal(2)).contains("not both");
    assertThat(Cli.run("apply", "w", "f", "--actor=").refusal(2)).contains("1 to 255");
  }

  @Test
  void aBadValueIsNamedInPlainWords() {
    assertThat(Cli.run("get", "w", 1.5, 2, 3).refusal(2)).contains("'1.5' is not a whole number");
    assertThat(Cli.run("history", "w", "--limit", -1).refusal(2))
        .contains("'-1' is not a whole number of 0 or more");
    assertThat(Cli.run("lab", "d", "--port", "x").refusal(2)).contains("'x' is not a whole number");
    assertThat(Cli.run("apply", "w", "f", "--zone", "Mars").refusal(2))
        .contains("'Mars' is no time zone")
        .doesNotContain("java");
    assertThat(Cli.run("apply", "w", "f", "--encoding", "a b").refusal(2))
        .contains("'a b' is no encoding")
        .doesNotContain("java");
  }

  @Test
  void aNameThatLooksLikeAnOptionCanBeGivenAfterAnEqualsSign(@TempDir Path saves) {
    Path world = saves.resolve("w");
    String csv =
        "x,y,z,block,actor\n1,0,0,a,-h\n2,0,0,a,--\n3,0,0,a,--dry-run\n4,0,0,a,bob\n5,0,0,a,eve\n";
    Cli.runWithInput(csv, "apply", world, "-").successfulOutput();

    assertThat(Cli.run("rollback", world, "--actor", "eve", "--as", "--dry-run").refusal(2))
        .contains("--as");
    Outcome rollback =
        Cli.run(
            "rollback",
            world,
            "--actor=-h",
            "--actor",
            "eve",
            "--actor=--",
            "--actor=--dry-run",
            "--as=--json");
    assertThat(rollback.successfulOutput()).contains("Restored 4 blocks");
    assertThat(Cli.json("history", world, "--actor=--json").findValuesAsText("x"))
        .containsExactly("1", "2", "3", "5");
  }
}
