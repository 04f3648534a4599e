package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.SavePoints;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of save-points.md. */
class SavePointsPageTest {
  @TempDir Path saves;

  @Test
  void inJava() {
    List<Object> reloaded = new ArrayList<>();
    Consumer<ChunkPos> reloadChunk = reloaded::add;
    Consumer<RecordKey> reloadRecord = reloaded::add;
    try (World world = Worlds.open(saves)) {
      world.savePoints().save("start");
      world.change("alice").setBlock(0, 64, 0, world.blockId("tnt")).commit();

      SavePoints.Returned returned = world.savePoints().returnTo("start");
      returned.chunks().forEach(reloadChunk);
      returned.records().forEach(reloadRecord);

      assertThat(reloaded).containsExactly(ChunkPos.of(0, 4, 0));
      assertThat(world.getBlock(0, 64, 0)).isEqualTo(World.NO_BLOCK);
    }
  }

  @Test
  void fromTheCommandLine() {
    Path arena = saves.resolve("arena");
    Saves.in(saves).create("arena", Worlds.SPEC).close();
    assertThat(Cli.json("points", arena, "--save", "start").get("revision").asInt()).isEqualTo(1);
    try (World world = Saves.in(saves).open("arena")) {
      world.change("alice").setBlock(0, 64, 0, world.blockId("tnt")).commit();
    }
    assertThat(Cli.run("points", arena, "--return-to", "start").successfulOutput())
        .contains("1 chunk and 0 records");
    assertThat(Cli.run("points", arena).successfulOutput()).contains("start", "pinned_bytes");
    assertThat(Cli.run("points", arena, "--save", "a", "--delete", "b").exitCode()).isNotZero();
    assertThat(Cli.run("points", arena, "--delete", "start").exitCode()).isZero();
    assertThat(Cli.run("points", arena, "--delete", "start").exitCode()).isNotZero();
  }
}
