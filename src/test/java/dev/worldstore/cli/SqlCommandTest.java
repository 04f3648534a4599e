package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir static Path saves;
  private static Path world;

  @BeforeAll
  static void createWorld() {
    world = saves.resolve("w");
    Cli.runWithInput("x,y,z,block\n-1,2,3,stone\n", "apply", world, "-").successfulOutput();
  }

  @Test
  void rowsComeInEachFormat() {
    String query = "SELECT x, block, NULL AS n, x'00ff' AS b FROM block_edits";

    assertThat(Cli.run("sql", world, query).successfulOutput())
        .isEqualTo(" x  block  n  b\n--  -----  -  ----\n-1  stone     00ff\n");
    assertThat(
            Cli.runWithInput(query + ";\n", "sql", world, "-", "--format", "csv")
                .successfulOutput())
        .isEqualTo("x,block,n,b\n-1,stone,,00ff\n");
    assertThat(Cli.run("sql", world, query, "--format", "json").successfulOutput())
        .isEqualTo("[\n  {\"x\":-1,\"block\":\"stone\",\"n\":null,\"b\":\"00ff\"}\n]\n");
  }

  @Test
  void noRowsAreStillATable() {
    String query = "SELECT x FROM block_edits WHERE x = 7";

    assertThat(Cli.run("sql", world, query, "--format", "csv").successfulOutput()).isEqualTo("x\n");
    assertThat(Cli.run("sql", world, query, "--json").successfulOutput()).isEqualTo("[]\n");
  }

  @Test
  void itWritesNothingAnywhere() {
    Path outside = saves.resolve("outside.db");
    for (String sql :
        List.of(
            "DELETE FROM edit_rows",
            "VACUUM INTO '" + outside + "'",
            "ATTACH '" + outside + "' AS other",
            "SELECT 1; DELETE FROM edit_rows")) {
      Outcome outcome = Cli.run("sql", world, sql);
      outcome.refusal(1);
      assertThat(outcome.out()).isEmpty();
    }
    assertThat(outside).doesNotExist();
    assertThat(Cli.run("get", world, -1, 2, 3).successfulOutput()).isEqualTo("stone\n");
  }

  @Test
  void aRowPastTheLimitIsRefused() {
    Outcome outcome = Cli.run("sql", world, "SELECT 1" + ", zeroblob(5000000)".repeat(7));

    outcome.refusal(1);
    assertThat(outcome.err()).contains("a row of more than 32 MiB");
  }

  @Test
  void wrongAndEndlessQueriesFail() {
    String endless =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";

    assertThat(Cli.run("sql", world, "SELECT * FROM blocks").refusal(1)).contains("no such table");
    assertThat(Cli.run("sql", world, endless, "--time-limit", "50ms").refusal(1)).contains("limit");
  }
}
