package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.tag;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Position;
import dev.worldstore.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnvilLayoutTest {
  @TempDir Path temp;

  @Test
  void aClassicWorldFolderGivesEveryDimension() throws IOException {
    Path root = temp.resolve("source");
    for (String folder : List.of("", "DIM-1", "DIM1", "DIM7", "dimensions/mod/caves/deep")) {
      region(root.resolve(folder), "test:" + folder);
    }
    Files.createDirectories(root.resolve("poi"));
    Files.createDirectories(root.resolve("DIM-1/poi"));
    Files.write(root.resolve("region/r.3.3.mca"), new byte[100]);
    Files.write(root.resolve("region/r.4.4.mcr"), new byte[100]);
    new Region()
        .add(0, 0, Chunks.of(0, 0, "test:stale"))
        .write(root.resolve("region/r.0.0.old.mca"));
    CompoundBinaryTag level =
        tag()
            .putLong("RandomSeed", Long.MIN_VALUE)
            .putString("LevelName", "Höhle")
            .putInt("GameType", 1)
            .putByte("Difficulty", (byte) 3)
            .putInt("SpawnX", -8)
            .putInt("SpawnY", 70)
            .putInt("SpawnZ", 9)
            .build();
    Region.writeDat(root.resolve("level.dat"), "Data", level);
    Map<Path, String> before = Imported.fingerprint(root);

    try (Imported imported = new Imported(root, temp)) {
      assertThat(
              IntStream.rangeClosed(-1, 3)
                  .mapToObj(dimension -> imported.block(dimension, 0, 0, 0)))
          .containsExactly(
              "test:DIM-1", "test:", "test:DIM1", "test:DIM7", "test:dimensions/mod/caves/deep");
      assertThat(imported.text("dimensions").lines())
          .containsExactly(
              "-1 minecraft:the_nether",
              "0 minecraft:overworld",
              "1 minecraft:the_end",
              "2 DIM7",
              "3 mod:caves/deep");
      assertThat(imported.report.dimensions()).containsEntry(3, "mod:caves/deep");
      assertThat(imported.world.spec().seed().value()).isEqualTo(Long.MIN_VALUE);
      assertThat(imported.world.get(Property.SPAWN)).contains(Position.of(-8, 70, 9));
      assertThat(imported.world.get(Property.DISPLAY_NAME)).contains("Höhle");
      assertThat(imported.world.get(Property.GAME_MODE)).contains("creative");
      assertThat(imported.world.get(Property.DIFFICULTY)).contains("hard");
      assertThat(imported.report.notRead())
          .contains("poi/", "DIM-1/poi/", root.resolve("region/r.0.0.old.mca").toString());
      assertThat(imported.report.leftOut())
          .isEqualTo(Map.of("damaged_files", 1L, "too_old_files", 1L));
    }
    assertThat(Imported.fingerprint(root)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/minecraft", "dimensions/minecraft/overworld/data/minecraft"})
  void theLayoutFrom26OnHasItsSeedInAnotherFile(String folder) throws IOException {
    Path root = temp.resolve("source");
    region(root, "test:stale");
    region(root.resolve("dimensions/minecraft/overworld"), "test:over");
    region(root.resolve("dimensions/minecraft/the_end"), "test:end");
    CompoundBinaryTag spawn =
        tag()
            .putIntArray("pos", new int[] {1, 2, 3})
            .putString("dimension", "minecraft:the_end")
            .build();
    Region.writeDat(root.resolve("level.dat"), "Data", tag().put("spawn", spawn).build());
    Region.writeDat(
        root.resolve(folder + "/world_gen_settings.dat"),
        "data",
        tag().putLong("seed", 77).build());
    try (Imported imported = new Imported(root, temp)) {
      assertThat(imported.block(0, 0, 0, 0)).isEqualTo("test:over");
      assertThat(imported.block(1, 0, 0, 0)).isEqualTo("test:end");
      assertThat(imported.report.seed().value()).isEqualTo(77);
      assertThat(imported.world.get(Property.SPAWN)).contains(new Position(1, 1, 2, 3));
      assertThat(imported.report.notRead()).anyMatch(entry -> entry.contains("is also under"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "., region, 0",
    "DIM-1, region/r.0.0.mca, -1",
    "dimensions/minecraft/the_end, ., 1",
    "dimensions/mod/a/b, region, 2"
  })
  void aPartOfAWorldKnowsItsDimensionAndSeed(String folder, String part, int dimension)
      throws IOException {
    Path root = temp.resolve("source");
    region(root.resolve(folder).normalize(), "test:a");
    Files.writeString(root.resolve("level.dat"), "damaged");
    CompoundBinaryTag level =
        tag().put("WorldGenSettings", tag().putLong("seed", 5).build()).build();
    Region.writeDat(root.resolve("level.dat_old"), "Data", level);
    try (Imported imported = new Imported(root.resolve(folder).resolve(part), temp)) {
      assertThat(imported.block(dimension, 0, 0, 0)).isEqualTo("test:a");
      assertThat(imported.report.seed().value()).isEqualTo(5);
      assertThat(imported.report.problems()).singleElement().asString().contains("level.dat: ");
    }
  }

  @Test
  void aNameThatNoWorldMayHaveIsLeftOut() throws IOException {
    Path root = temp.resolve("source");
    region(root, "test:a");
    Region.writeDat(
        root.resolve("level.dat"), "Data", tag().putString("LevelName", "a\0b").build());
    try (Imported imported = new Imported(root, temp)) {
      assertThat(imported.block(0, 0, 0)).isEqualTo("test:a");
      assertThat(imported.report.problems()).singleElement().asString().contains("LevelName");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "server", "server/smp"})
  void aBukkitServerGivesItsThreeWorldsAsOne(String part) throws IOException {
    Path server = temp.resolve("source/server");
    for (String folder :
        List.of("smp", "smp/DIM-1", "smp_nether/DIM-1", "smp_the_end/DIM1", "lobby")) {
      region(server.resolve(folder), "test:" + folder);
    }
    Files.writeString(server.resolve("server.properties"), "#Server\r\nlevel-name=smp\r\n");
    try (Imported imported = new Imported(temp.resolve("source").resolve(part), temp)) {
      assertThat(IntStream.of(-1, 0, 1).mapToObj(dimension -> imported.block(dimension, 0, 0, 0)))
          .containsExactly("test:smp_nether/DIM-1", "test:smp", "test:smp_the_end/DIM1");
      assertThat(imported.report.notRead()).anyMatch(entry -> entry.contains("is also under"));
      assertThat(imported.report.notRead().stream().anyMatch(entry -> entry.contains("lobby/")))
          .isEqualTo(!part.endsWith("smp"));
    }
    Files.delete(server.resolve("server.properties"));
    assertThat(Imported.refusal(server, temp)).contains("holds 2 worlds; name the folder of one");
  }

  @Test
  void aServerGivesTheWorldThatItPlaysWhereverThatLies() throws IOException {
    Path server = temp.resolve("server");
    for (String folder : List.of("world", "worlds/smp", "worlds/smp_nether/DIM-1", "worlds/b")) {
      region(server.resolve(folder), "test:" + folder);
    }
    Path properties = server.resolve("server.properties");
    Files.writeString(properties, "level-name=./worlds/smp");
    try (Imported imported = new Imported(server, temp)) {
      assertThat(imported.block(0, 0, 0)).isEqualTo("test:worlds/smp");
      assertThat(imported.block(-1, 0, 0, 0)).isEqualTo("test:worlds/smp_nether/DIM-1");
      assertThat(imported.report.notRead())
          .containsExactly("world/ (another world)", "worlds/b/ (another world)");
    }
    region(temp.resolve("outside"), "test:outside");
    Files.writeString(properties, "level-name=../outside");
    assertThat(Imported.refusal(server, temp))
        .startsWith(properties + " names the world '../outside'");
    Files.writeString(properties, "level-name=gone");
    try (Imported imported = new Imported(server, temp)) {
      assertThat(imported.report.notes()).anyMatch(note -> note.contains("'gone'"));
    }
  }

  @Test
  void aWorldWithoutAFinishedChunkIsRefused() throws IOException {
    Path root = temp.resolve("source");
    Region.writeDat(root.resolve("level.dat"), "Data", tag().build());
    assertThat(Imported.refusal(root, temp)).startsWith(root + " holds no finished chunk");
    new Region()
        .add(0, 0, Chunks.of(0, 0, "test:a").putString("Status", "noise"))
        .write(root.resolve("region/r.0.0.mca"));
    assertThat(Imported.refusal(root, temp)).startsWith(root + " holds no finished chunk");
  }

  private static void region(Path dimension, String block) throws IOException {
    new Region().add(0, 0, Chunks.of(0, 0, block)).write(dimension.resolve("region/r.0.0.mca"));
  }
}
