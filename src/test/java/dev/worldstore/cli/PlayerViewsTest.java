package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Sqlite3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlayerViewsTest {
  @Test
  void aPlayerOfAnotherShapeHidesNoOther(@TempDir Path saves) throws IOException {
    String json =
        """
        {"version": 1, "spec": {"seed": 1}, "records": [
          {"type": "player", "id": "a", "value": {"items": ["sword", 3, null]}},
          {"type": "player", "id": "b", "value": {"items": "none"}},
          {"type": "player", "id": "c", "malformed_value": "ew=="},
          {"type": "player", "id": "d", "bytes": "AAE="},
          {"type": "player", "id": "e", "value": {"health": 7, "items": [{"item": "gem"}]}}]}""";
    Path world = saves.resolve("w");
    Cli.run("import", world, Files.writeString(saves.resolve("w.json"), json)).successfulOutput();
    String sql =
        "SELECT id || ':' || coalesce(health, '') AS a FROM players"
            + " UNION ALL SELECT player || ':' || item FROM player_items";

    assertThat(Cli.json("sql", world, sql).findValuesAsText("a"))
        .containsExactly("a:", "b:", "c:", "d:", "e:7", "e:gem")
        .isEqualTo(Sqlite3.query(world.resolve("world.db"), sql));
  }
}
