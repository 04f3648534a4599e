package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.SharedData;
import dev.worldstore.testing.Sqlite3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other people's edits go in, and a new process and stock sqlite3 both read every block back. */
@Tag("slow")
class RealEditsTest {
  @TempDir Path saves;

  @ParameterizedTest
  @CsvSource({"server-log.csv, 23447, 14907", "craft-builds.csv, 16882, 16882"})
  void everyBlockComesBack(String name, int rows, int positions) throws IOException {
    Path file = SharedData.path("edits/" + name);
    List<String> lines = Files.readAllLines(file);
    List<String> order = new ArrayList<>();
    Map<String, String> lastBlock = new HashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      // Both files end in x,y,z,block, and quote nothing.
      List<String> cells = Arrays.asList(line.split(",", -1));
      String position = String.join(",", cells.subList(cells.size() - 4, cells.size() - 1));
      order.add(position);
      lastBlock.put(position, position + "," + cells.get(cells.size() - 1));
    }
    assertThat(lastBlock).hasSize(positions);
    Path world = saves.resolve("w");

    assertThat(Cli.json("apply", world, file).get("rows").intValue()).isEqualTo(rows);

    Outcome read = ChildJvm.run(Main.class, "get", world, "--points", file);
    assertThat(read.successfulLines().subList(1, rows + 1))
        .isEqualTo(order.stream().map(lastBlock::get).toList());
    List<String> viewed =
        Sqlite3.query(
            world.resolve("world.db"),
            "SELECT x || ',' || y || ',' || z || ',' || block FROM block_edits ORDER BY 1");
    assertThat(viewed).isEqualTo(lastBlock.values().stream().sorted().toList());
  }
}
