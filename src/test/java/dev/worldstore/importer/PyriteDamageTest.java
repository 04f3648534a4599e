package dev.worldstore.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One bad value costs at most its own row, and the report says so. */
class PyriteDamageTest {
  private static final List<String> SQL_VALUES =
      List.of(
          "NULL",
          "-1",
          "0.5",
          "4294967296",
          "1e999",
          "''",
          "'[[]]'",
          "char(97, 0)",
          "x'ff'",
          "hex(zeroblob(40000))");
  private static final List<String> JSON_VALUES =
      List.of(
          "null",
          "-1",
          "1e999",
          "1" + "0".repeat(30),
          "\"\\ud800\"",
          "{\"\": {}}",
          "[null, 1]",
          "[1e300, 0, 0]",
          "[" + "1, ".repeat(5000) + "1]",
          "[".repeat(500) + "]".repeat(500));
  private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+) \\((.*)\\)");
  private static final Pattern JSON_KEY = Pattern.compile("\"(\\w+)\":");

  private PyriteDecoder decoder;

  @BeforeEach
  void open(@TempDir Path temp) {
    decoder = new PyriteDecoder(temp);
  }

  @AfterEach
  void close() {
    decoder.close();
  }

  @Test
  @Tag("slow")
  void everyRowIsImportedOrCounted() throws IOException {
    for (String script : PyriteDecoder.scripts()) {
      for (String damage : damages(script)) {
        String oneChunk =
            damage.startsWith("UPDATE chunks") ? "" : "DELETE FROM chunks WHERE x = 1;";
        decoder.write(script + ";" + oneChunk + damage);
        ImportReport report = read(damage);

        assertThat(rows(report, "chunks")).as(damage).isEqualTo(oneChunk.isEmpty() ? 2 : 1);
        assertThat(rows(report, "players")).as(damage).isEqualTo(1);
        assertThat(rows(report, "dropped_items"))
            .as(damage)
            .isEqualTo(script.contains("dropped_items") ? 1 : 0);
      }
    }
  }

  @Test
  void whatIsNoTextDoesNotBecomeANameOrASeed() throws IOException {
    decoder.write(
        PyriteDecoder.scripts().get(0)
            + "; UPDATE world_meta SET world_name = x'ff', seed = x'01'");
    ImportReport report = decoder.read();

    assertThat(report.seed().text()).isEqualTo("0");
    assertThat(report.leftOut()).containsEntry("damaged_metadata", 2L);
  }

  private ImportReport read(String damage) {
    try {
      return decoder.read();
    } catch (IOException | RuntimeException e) {
      throw new AssertionError(damage, e);
    }
  }

  private static long rows(ImportReport report, String kind) {
    return report.imported().getOrDefault(kind, 0L)
        + report.leftOut().getOrDefault("damaged_" + kind, 0L);
  }

  /** Each bad value in each column of each table's first row, and under each key of the JSON. */
  private static List<String> damages(String script) {
    List<String> damages = new ArrayList<>();
    for (var table : TABLE.matcher(script).results().toList()) {
      for (String column : table.group(2).split(", ", -1)) {
        for (String value : SQL_VALUES) {
          damages.add(
              "UPDATE %s SET %s = %s WHERE rowid = 1".formatted(table.group(1), column, value));
        }
      }
    }
    for (var key : JSON_KEY.matcher(script).results().toList()) {
      for (String value : JSON_VALUES) {
        damages.add(
            "UPDATE player_data SET data = json_set(data, '$.%s', json('%s'))"
                .formatted(key.group(1), value));
      }
    }
    return damages;
  }
}
