package dev.worldstore.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.format.Renames;
import dev.worldstore.testing.Journals;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RenameTest {
  record Shop(String sells) {}

  private static final RecordType<Shop> SHOPS =
      RecordType.json("shop", 1, Shop.class)
          .withItems((shop, rename) -> new Shop(rename.apply(shop.sells())));
  private static final RecordType<Player> PLAYERS =
      Player.type(PlayerRules.DEFAULT.withStackLimits(Map.of("plank", 64)));
  private static final WorldOptions RENAMED =
      WorldOptions.defaults()
          .withBlocks(List.of("air", "oak_log"))
          .withBlockRename("wood", "log")
          .withBlockRename("log", "oak_log")
          .withBlockRename("mod:pipe", "air")
          .withItemRename("board", "plank");

  @TempDir Path saves;
  private String hash;

  @BeforeEach
  void play() {
    try (World world = Worlds.open(saves)) {
      int[] blocks = new int[ChunkPos.VOLUME];
      Arrays.fill(blocks, world.blockId("wood"));
      world
          .change("alice")
          .setBlock(0, 0, 0, world.blockId("wood"))
          .setBlock(1, 0, 0, world.blockId("mod:pipe"))
          .putChunks(ChunkPos.of(1, 0, 0).box(), blocks, StoredChunk.Origin.CHANGED)
          .put(Player.TYPE, "alice", Player.NEW.withItem(0, Player.Item.of("board", 3)))
          .put(SHOPS, "s", new Shop("board"))
          .commit();
      hash = world.contentHash();
    }
  }

  private static void assertRenamed(World world) {
    assertThat(List.of(0, 1, 16))
        .map(x -> world.blockName(world.getBlock(x, 0, 0)))
        .containsExactly("oak_log", "air", "oak_log");
    assertThat(world.blockId("wood")).isEqualTo(world.blockId("oak_log"));
    assertThat(world.unknownBlocks()).isEmpty();
    assertThat(world.get(PLAYERS, "alice").orElseThrow().items())
        .containsExactly(Map.entry(0, Player.Item.of("plank", 3)));
    assertThat(world.get(SHOPS, "s")).contains(new Shop("plank"));
  }

  @Test
  void declaredStacks_areRenamedWithNoCodeOfTheGames() {
    enum Wood {
      plank,
      stick
    }
    record Stack<T>(T item, int count, String label) {}
    record Bag<T>(List<Stack<T>> stacks) {}
    record Before(Bag<String> bag) {}
    record After(Bag<Wood> bag) {}
    record Numbered(List<Stack<Integer>> stacks) {}
    RecordType<Numbered> numbered =
        RecordType.json("numbered", 1, Numbered.class).withStacks("stacks", "item", "count");
    try (World world = Worlds.open(saves)) {
      Bag<String> bag =
          new Bag<>(List.of(new Stack<>("board", 3, "board"), new Stack<>("stick", 1, null)));
      world
          .change("alice")
          .put(RecordType.json("mule", 1, Before.class), "m", new Before(bag))
          .put(numbered, "n", new Numbered(List.of(new Stack<>(5, 5, "5"))))
          .commit();
    }
    RecordType<After> mules =
        RecordType.json("mule", 1, After.class).withStacks("bag.stacks", "item", "count");
    try (World world = Worlds.open(saves, RENAMED.withItemRename("5", "7"))) {
      assertThat(world.get(mules, "m").orElseThrow().bag().stacks())
          .containsExactly(new Stack<>(Wood.plank, 3, "board"), new Stack<>(Wood.stick, 1, null));
      assertThat(world.get(numbered, "n")).contains(new Numbered(List.of(new Stack<>(7, 5, "5"))));
    }
  }

  @Test
  void renamesShowEverywhereAndRewriteNothing() {
    try (World world = Worlds.open(saves, RENAMED)) {
      assertRenamed(world);
      assertThat(world.getBlock(0, 0, 0)).isOne();
      assertThat(world.contentHash()).isEqualTo(hash);
    }
    try (World tool = Worlds.saves(saves).openReadOnly("w")) {
      assertRenamed(tool);
      assertThat(Worlds.rows(tool, "SELECT block FROM block_edits ORDER BY x"))
          .containsExactly("oak_log", "air");
      assertThat(Worlds.rows(tool, "SELECT item FROM player_items")).containsExactly("plank");
    }
  }

  @Test
  void repeatingThemTakesNoRevisionEvenIfOneIsTakenBack() {
    WorldOptions back =
        RENAMED.withBlockRename("oak_log", "wood").withBlocks(List.of("air", "wood"));
    for (WorldOptions options : List.of(RENAMED, RENAMED, back, back)) {
      Worlds.open(saves, options).close();
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.revision()).isEqualTo(3);
      assertThat(world.blockName(world.getBlock(0, 0, 0))).isEqualTo("wood");
      assertThat(world.blockName(world.blockId("log"))).isEqualTo("wood");
    }
  }

  @Test
  void aReplicaDoesNotSaveItsOwn(@TempDir Path other) {
    try (World replica = Worlds.open(other, RENAMED.asReplica())) {
      assertThat(replica.blockName(replica.blockId("wood"))).isEqualTo("oak_log");
      assertThat(replica.revision()).isZero();
    }
  }

  @Test
  void aReaderAppliesItsOwnWithoutWriting() {
    try (World world = Worlds.saves(saves).openReadOnly("w", RENAMED)) {
      assertRenamed(world);
      assertThat(world.revision()).isOne();
    }
  }

  @Test
  void theyReachAFollowingReaderAndAReplay(@TempDir Path other) {
    try (World follower = Worlds.saves(saves).openReadOnly("w");
        World world = Worlds.open(saves, RENAMED);
        World replayed = Worlds.open(other)) {
      Journals.replay(world, replayed);
      assertRenamed(follower);
      assertRenamed(replayed);
    }
  }

  @Test
  void anyRenamesGiveFlatAliasesThatRepeatingLeavesAlone() {
    Random random = new Random(6);
    for (int round = 0; round < 2000; round++) {
      Map<String, String> stored = randomRenames(random).over(Map.of());
      Renames renames = randomRenames(random);
      Map<String, String> once = renames.over(stored);
      assertThat(once.values()).as("round %d", round).noneMatch(once::containsKey);
      assertThat(renames.over(once)).as("round %d", round).isEqualTo(once);
    }
    assertThatThrownBy(() -> RENAMED.withBlockRename("a", "a")).hasMessageContaining("itself");
  }

  private static Renames randomRenames(Random random) {
    Renames renames = Renames.NONE;
    for (int i = random.nextInt(6); i > 0; i--) {
      int from = random.nextInt(5);
      renames = renames.then("n" + from, "n" + (from + 1 + random.nextInt(4)) % 5);
    }
    return renames;
  }
}
