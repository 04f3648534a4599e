package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each section of docs/admin-guide.md on a world that has had a bad evening. */
@Tag("slow")
class AdminGuideTest {
  record Stack(String item, int count) {}

  record Chest(List<Stack> stacks) {}

  private static final RecordType<Chest> CHESTS =
      RecordType.json("chest", 1, Chest.class).withStacks("stacks", "item", "count");
  private static final BlockPos CHEST = BlockPos.of(10, 64, -3);
  private static final Player EQUIPPED = Player.NEW.withItem(0, Player.Item.of("sword", 1));

  @TempDir Path root;
  private Saves saves;
  private String hash;

  @BeforeEach
  void play() {
    saves = Saves.in(root.resolve("saves"));
    WorldOptions archived =
        WorldOptions.defaults().withArchive(root.resolve("mnt/archive/my-world").toUri());
    try (World world = saves.create("my-world", Worlds.SPEC, archived)) {
      world
          .change("alice", at("10:00"))
          .fill(Box.of(8, 64, -5, 15, 67, -5), world.blockId("planks"))
          .setBlock(CHEST, world.blockId("chest"))
          .attach(CHESTS, CHEST, diamonds(40))
          .commit();
      world.change("bob", at("11:00")).put(Player.TYPE, "bob", EQUIPPED).commit();
      world
          .change("eve", at("18:30"))
          .fill(Box.of(8, 64, -5, 12, 67, -5), world.blockId("air"))
          .commit();
      world.change("eve", at("18:32")).setBlock(14, 64, -2, world.blockId("lava")).commit();
      world
          .change("mallory", at("19:00"))
          .attach(CHESTS, CHEST, diamonds(10))
          .put(Player.TYPE, "mallory", Player.NEW.withItem(0, Player.Item.of("diamond", 30)))
          .commit();
      world.change("world", at("20:15")).put(Player.TYPE, "bob", Player.NEW).commit();
      hash = world.contentHash();
    }
  }

  @Test
  void griefTheftAndALostInventoryAreUndone() throws IOException {
    follow(
        "Before you start", "Useful queries", "Someone griefed", "Someone stole", "A player lost");
    try (World world = saves.open("my-world")) {
      assertThat(
              Worlds.rows(world, "SELECT block, count(*) FROM block_edits GROUP BY 1 ORDER BY 1"))
          .containsExactly("chest|1", "planks|32");
      assertThat(world.repository(CHESTS).attachedTo(CHEST)).contains(diamonds(40));
      assertThat(world.get(Player.TYPE, "mallory").orElseThrow().items()).isEmpty();
      assertThat(world.get(Player.TYPE, "bob")).contains(EQUIPPED);
    }
  }

  @Test
  void theWholeWorldGoesBack() throws IOException {
    follow("Looking after", "The whole world");
    try (World world = saves.openReadOnly("my-world")) {
      assertThat(world.revision()).isEqualTo(2);
    }
  }

  @Test
  void aDamagedFileAndADeadDiskLoseNothing() throws IOException {
    Files.write(root.resolve("saves/my-world/world.db"), new byte[0]);
    assertThat(Cli.run("verify", root.resolve("saves/my-world")).exitCode()).isEqualTo(1);
    follow("The world's file");
    assertThat(savedHash()).isEqualTo(hash);

    Files.move(root.resolve("saves"), root.resolve("dead"));
    follow("The disk died");
    assertThat(savedHash()).isEqualTo(hash);
  }

  private void follow(String... headings) throws IOException {
    String[] sections = Files.readString(Path.of("docs/admin-guide.md")).split("\n## ", -1);
    for (String heading : headings) {
      Transcript.run(
          Stream.of(sections).filter(text -> text.startsWith(heading)).findFirst().orElseThrow(),
          root);
    }
  }

  private String savedHash() {
    try (World world = saves.openReadOnly("my-world")) {
      return world.contentHash();
    }
  }

  private static Chest diamonds(int count) {
    return new Chest(List.of(new Stack("diamond", count)));
  }

  private static Instant at(String time) {
    return Instant.parse("2025-06-02T" + time + ":00Z");
  }
}
