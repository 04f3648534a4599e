package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.util.Set;
import org.junit.jupiter.api.Test;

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
  }
}
