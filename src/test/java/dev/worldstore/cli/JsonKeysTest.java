package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Player;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds each command to the keys that docs/cli.md promises. */
class JsonKeysTest {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| `([a-z -]+)` \\| `([a-z0-9_, ]+)` \\|");

  @TempDir Path saves;
  private final Map<String, String> promised = new HashMap<>();
  private final Set<String> checked = new HashSet<>();

  @Test
  void everyCommandPrintsTheKeysOfTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/cli.md"));
    ROW.matcher(manual.substring(manual.indexOf("\n## JSON")))
        .results()
        .forEach(row -> promised.put(row.group(1), row.group(2)));
    Path world = saves.resolve("w");
    Path csv = Files.writeString(saves.resolve("edits.csv"), "x,y,z,block\n1,2,3,stone\n");

    report("create", world);
    report("apply", world, csv, "--dry-run");
    report("apply", world, csv);
    report("info", world);
    report("hash", world);
    table("list", "list", saves);
    table("get", "get", world, 1, 2, 3);
    table("history", "history", world);
    table("migrate", "migrate", world);
    report("export", world, saves.resolve("w.json"));
    check(
        "export --format anvil",
        Cli.json("export", world, saves.resolve("mc"), "--format", "anvil"));
    report("import", saves.resolve("imported"), saves.resolve("w.json"));
    report("copy", world, saves.resolve("copy"));
    report("diff", world, saves.resolve("copy"));
    report("map", world, saves.resolve("w.png"));
    report("verify", world);
    report("backup", world);
    table("backup --list", "backup", world, "--list");
    report("rollback", world, "--revision", 1);
    try (World game = Saves.in(saves).open("w", WorldOptions.defaults())) {
      game.change("a").put(Player.TYPE, "a", Player.NEW).commit();
    }
    report("record", world, "player", "a");
    report("restore", world);
    report("repair", world);
    report("repair", world, "--salvage");
    Cli.json("points", world, "--save", "start");
    table("points", "points", world);
    check("points --return-to", Cli.json("points", world, "--return-to", "start"));
    report("thumbnail", world, "--set", csv);
    report("compact", world);
    report("delete", world);

    assertThat(checked).isEqualTo(promised.keySet());
    assertThat(Commands.neededFor("").keySet())
        .filteredOn(command -> !checked.contains(command))
        .containsExactlyInAnyOrder("demo", "sql", "lab", "help");
  }

  private void report(Object... words) {
    JsonNode report = Cli.json(words);
    assertThat(report.path("world").asText()).isEqualTo(words[1].toString());
    check(words[0].toString(), report);
  }

  private void table(String name, Object... words) {
    check(name, Cli.json(words).get(0));
  }

  private void check(String name, JsonNode object) {
    List<String> keys = new ArrayList<>();
    object.fieldNames().forEachRemaining(keys::add);
    assertThat(String.join(", ", keys)).as(name).isEqualTo(promised.get(name));
    checked.add(name);
  }
}
