package dev.worldstore.importer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportCommandTest {
  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({
    "1.13, 75, 114",
    "1.16, 253, 0",
    "1.19, 144, 385",
    "1.21-survival, 210, 462",
    "1.21-vanilla, 253, 419"
  })
  @Tag("slow")
  void aRealAnvilWorldMatchesAndShrinks(String name, int finished, int unfinished)
      throws IOException {
    Path source = SharedData.path("anvil/" + name);
    JsonNode report = importAndCompare(source, source.resolve("expected.csv"));
    assertThat(report.at("/imported/chunks").asInt()).isEqualTo(finished);
    assertThat(report.at("/left_out/unfinished_chunks").asInt()).isEqualTo(unfinished);
    assertThat(bytesIn(world())).isLessThanOrEqualTo(bytesIn(source.resolve("region")) * 2 / 3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "polar/castle.polar",
        "schematics/v1.schem",
        "schematics/v2.schem",
        "schematics/v3.schem"
      })
  void aRealPolarWorldOrSchematicMatches(String name) throws IOException {
    importAndCompare(
        SharedData.path(name), SharedData.path(name.replaceFirst("\\..*", ".expected.csv")));
  }

  @ParameterizedTest
  @CsvSource({"lit, 215", "lit-earlier, 162", "partly-lit, 238", "chunks-only, 866"})
  @Tag("slow")
  void aRealPyriteSaveMatchesAndShrinks(String name, int chunks) throws IOException {
    Path source = SharedData.path("pyrite/" + name + ".db");
    Path expected = source.resolveSibling(name + ".expected.csv");
    JsonNode report = importAndCompare(source, expected);
    assertThat(report.at("/imported/chunks").asInt()).isEqualTo(chunks);
    assertThat(bytesIn(world())).isLessThanOrEqualTo(Files.size(source));
    try (World world = Saves.in(world().getParent()).openReadOnly("world")) {
      for (List<String> row : rows(expected).stream().skip(1).toList()) {
        int[] at = row.stream().limit(3).mapToInt(Integer::parseInt).toArray();
        int light = row.get(4).isEmpty() ? -1 : Integer.parseInt(row.get(4));
        assertThat(Imported.layer(world, "light", at[0], at[1], at[2]))
            .as("%s", row)
            .isEqualTo(light);
      }
    }
  }

  @Test
  void aDamagedChunkIsReportedOrWithStrictEndsTheImport() throws IOException {
    Path file =
        new Region()
            .add(0, 0, Chunks.of(0, 0, "test:a"))
            .add(4, 7, Region.ZLIB, new byte[9])
            .write(temp.resolve("source/r.0.0.mca"));
    assertThat(Cli.run("import", world(), file, "--strict").refusal(1))
        .contains(file + ", chunk 4,7");
    assertThat(SourceFiles.list(world().getParent())).noneMatch(Files::isDirectory);

    Outcome outcome = Cli.run("import", world(), file);
    assertThat(outcome.successfulOutput())
        .contains("chunks: 1", "damaged_chunks: 1", file + ", chunk 4,7");
    assertThat(outcome.err()).contains(file + ", chunk 4,7");

    assertThat(Cli.run("import", world(), file).refusal(1)).contains("exists");
    assertThat(Cli.run("get", world(), 0, 0, 0).successfulLines()).containsExactly("test:a");
  }

  @Test
  void recordPrintsAChestsNbtAsJson() throws IOException {
    String chest =
        "{id: chest, x: 1, y: 2, z: 3, Lock: key, Items: [{Slot: 4b, id: 'minecraft:diamond', count: 9}]}";
    Path file =
        new Region()
            .add(
                0,
                0,
                Chunks.of(0, 0, "chest").put("block_entities", Chunks.list(Chunks.snbt(chest))))
            .write(temp.resolve("source/r.0.0.mca"));
    Cli.run("import", world(), file).successfulOutput();

    JsonNode printed =
        new ObjectMapper()
            .readTree(Cli.run("record", world(), "block_entity", "@0:1,2,3").successfulOutput());
    assertThat(printed.at("/nbt/Lock").asText()).isEqualTo("key");
    assertThat(printed.at("/stacks/0/item").asText()).isEqualTo("minecraft:diamond");
  }

  @Test
  void aSourceWithNothingUsableLeavesNoWorld() throws IOException {
    Path old =
        new Region()
            .add(1, 2, Chunks.tag().put("Level", Chunks.tag().build()).build())
            .write(temp.resolve("old/r.0.0.mca"));
    assertThat(Cli.run("import", world(), old).refusal(1))
        .contains(old + ", chunk 1,2", "before Minecraft 1.13");
    assertThat(Cli.run("import", world(), temp.resolve("absent")).refusal(1))
        .contains("no such file");
    assertThat(
            Cli.run("import", world(), Files.writeString(temp.resolve("a.txt"), "hello"))
                .refusal(1))
        .contains("no format that can be imported");
    assertThat(Cli.run("import", world(), Files.createDirectory(temp.resolve("empty"))).refusal(1))
        .contains("no format that can be imported");
    assertThat(SourceFiles.list(world().getParent())).noneMatch(Files::isDirectory);
  }

  private JsonNode importAndCompare(Path source, Path expected) throws IOException {
    JsonNode report = Cli.json("import", world(), source);
    // The sample of version 1 has a block entity outside its bounds.
    assertThat(report.get("problems")).hasSize(source.endsWith("v1.schem") ? 1 : 0);
    Path found = temp.resolve("found.csv");
    Files.writeString(found, Cli.run("get", world(), "--points", expected).successfulOutput());
    assertThat(rows(found))
        .hasSizeGreaterThan(300)
        .isEqualTo(rows(expected).stream().map(row -> row.subList(0, 4)).toList());
    return report;
  }

  private static List<List<String>> rows(Path csv) throws IOException {
    try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(csv)) {
      return reader.stream().map(CsvRecord::getFields).toList();
    }
  }

  private Path world() {
    return temp.resolve("saves/world");
  }

  /** Without subfolders, so without backups. */
  private static long bytesIn(Path folder) throws IOException {
    return SourceFiles.list(folder).stream()
        .filter(Files::isRegularFile)
        .mapToLong(file -> file.toFile().length())
        .sum();
  }
}
