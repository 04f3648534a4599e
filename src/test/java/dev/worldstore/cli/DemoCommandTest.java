package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.cli.demo.Audit;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Sqlite3;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
  @TempDir Path saves;

  @Test
  @Tag("slow")
  void theKilledGameKeepsEveryItemAndTheAuditWouldNoticeOneMore() {
    Cli.run("create", saves.resolve("demo"), "--seed", "mine").successfulOutput();

    List<String> lines = Cli.run("demo", "--saves", saves, "--seconds", 1).successfulLines();

    assertThat(String.join("\n", lines))
        .contains("No item was gained or lost.", "every durable change survived", "Tick cost");
    assertThat(Cli.json("info", saves.resolve("demo")).get("seed").textValue()).isEqualTo("mine");

    Path world = saves.resolve("demo-2");
    Cli.runWithInput("x,y,z,block\n0,200,0,glass\n", "apply", world, "-").successfulOutput();
    Audit audit = Audit.of(Saves.in(saves), "demo-2");
    assertThat(audit.balances()).isFalse();
    assertThat(audit.items())
        .allSatisfy(
            account ->
                assertThat(account.surplus()).isEqualTo(account.item().equals("glass") ? 1 : 0));

    assertThat(audit.items())
        .filteredOn(account -> account.stored() > 0)
        .as("the chests hold both kinds of loot")
        .extracting(Audit.Account::item)
        .contains("glass", "pickaxe");

    assertThat(
            Cli.run(
                    "sql",
                    world,
                    "SELECT sum(delta) FROM item_history WHERE actor = 'eve' AND type = 'chest'")
                .successfulLines())
        .as("the theft")
        .last()
        .asString()
        .endsWith("-24");
    assertThat(Cli.run("points", world).successfulOutput()).contains("Before the night");

    String toTry = lines.get(lines.size() - 1);
    assertThat(toTry).contains("sqlite3", world.resolve("world.db").toString());
    String query = toTry.substring(toTry.indexOf("SELECT"), toTry.length() - 1);
    assertThat(Sqlite3.query(world.resolve("world.db"), query))
        .anyMatch(row -> row.startsWith("glass|"));
  }
}
