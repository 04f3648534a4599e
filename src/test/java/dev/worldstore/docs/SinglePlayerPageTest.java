package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.ChunkPos;
import dev.worldstore.SavePoints;
import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SinglePlayerPageTest {
  @TempDir Path folder;
  private final List<String> shown = new ArrayList<>();
  private final List<ChunkPos> reloaded = new ArrayList<>();

  @Test
  void theWholeMenu() {
    WorldSpec spec = Worlds.SPEC;
    byte[] screenshot = {1, 2, 3};

    // New game, under whatever name the player typed.
    Saves saves = Saves.in(folder);
    try (World world = saves.create(saves.freeSlot("My Save 1"), spec)) {
      // Quick save and quick load.
      world.savePoints().save("quick", screenshot);
      play(world);
      reload(world.savePoints().returnTo("quick"));

      // Save as: to a new slot, or over one that the player picked.
      world.setThumbnail(screenshot);
      saves.saveAs(world, saves.freeSlot("Before the boss"));
      saves.saveOver(world, "Before the boss");
    }

    // The list, with thumbnails.
    for (Slot slot : saves.list()) {
      show(slot.id(), slot.thumbnail(), slot.problem());
    }

    // Continue the world that was played last.
    Slot last =
        saves.list().stream()
            .filter(slot -> slot.info().isPresent())
            .max(Comparator.comparing(slot -> slot.info().orElseThrow().lastPlayed()))
            .orElseThrow();
    try (World world = saves.open(last.id())) {
      world.savePoints().list().forEach(point -> show(point.name(), point.thumbnail(), ""));
    }

    // Delete.
    saves.delete("Before the boss");

    assertThat(shown).containsExactly("Before the boss 3", "My Save 1 3", "quick 3");
    assertThat(reloaded).hasSize(1);
    assertThat(saves.list()).extracting(Slot::id).containsExactly("My Save 1").contains(last.id());
    assertThat(last.info().orElseThrow().edits()).isZero();
  }

  @Test
  void saveAsKeepsTheSavePoints() {
    Saves saves = Saves.in(folder);
    try (World world = saves.create("w", Worlds.SPEC)) {
      world.savePoints().save("quick");
      play(world);
      saves.saveAs(world, "copy");
    }
    try (World copy = saves.open("copy")) {
      assertThat(copy.info().edits()).isEqualTo(1);
      copy.savePoints().returnTo("quick");
      assertThat(copy.info().edits()).isZero();
    }
  }

  @Test
  void thumbnailsFromTheCommandLine() throws IOException {
    Path world = folder.resolve("w");
    Path picture = Files.write(folder.resolve("in.png"), new byte[] {1, 2});
    Path other = Files.write(folder.resolve("other.png"), new byte[] {3});
    Path large = Files.write(folder.resolve("large.png"), new byte[(1 << 20) + 1]);
    Path out = folder.resolve("out.png");
    Saves.in(folder).create("w", Worlds.SPEC).close();
    Cli.run("thumbnail", world, "--set", picture).successfulOutput();
    Cli.run("points", world, "--save", "quick", "--thumbnail", other).successfulOutput();
    assertThat(Cli.run("thumbnail", world, "--set", large).refusal(1)).contains("1 MiB");

    Cli.run("thumbnail", world, "--get", out).successfulOutput();
    assertThat(Cli.run("thumbnail", world, "--get", out, "--point", "quick").refusal(1))
        .contains("already exists");
    assertThat(out).hasSameBinaryContentAs(picture);
    Files.delete(out);

    Cli.run("thumbnail", world, "--remove").successfulOutput();
    assertThat(Cli.run("thumbnail", world, "--get", out).refusal(1)).contains("no thumbnail");
    Cli.run("thumbnail", world, "--get", out, "--point", "quick").successfulOutput();
    assertThat(out).hasSameBinaryContentAs(other);
  }

  private static void play(World world) {
    world.change("player").setBlock(0, 0, 0, world.blockId("stone")).commit();
  }

  private void reload(SavePoints.Returned returned) {
    reloaded.addAll(returned.chunks());
  }

  private void show(String name, Optional<byte[]> thumbnail, String problem) {
    shown.add(name + " " + thumbnail.orElseThrow().length + problem);
  }
}
