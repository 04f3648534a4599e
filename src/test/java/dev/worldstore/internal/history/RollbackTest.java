package dev.worldstore.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.RecordType;
import dev.worldstore.Seed;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RollbackTest {
  record Chest(String name, int coins) {}

  private static final RecordType<Chest> PLAIN = RecordType.json("chest", 1, Chest.class);
  private static final RecordType<Chest> NAMED = PLAIN.withUniqueIndex("name", Chest::name);
  private static final BlockPos HERE = BlockPos.of(1, 2, 3);
  private static final BlockPos THERE = BlockPos.of(100, 2, 3);
  private static final Filter EVE = Filter.all().by("eve");

  @TempDir Path saves;

  @Test
  void aChestComesBackAndTheRollbackCanBeUndone() {
    Set<ChunkPos> redrawn = ConcurrentHashMap.newKeySet();
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onChunksChanged(Set<ChunkPos> chunks) {
            redrawn.addAll(chunks);
          }
        };
    try (World world =
        Worlds.open(saves, WorldOptions.defaults().withListener(Runnable::run, listener))) {
      place(world, NAMED, "alice", HERE, new Chest("vault", 90));
      String before = world.contentHash();
      set(world, "eve", HERE, "air");
      place(world, NAMED, "eve", THERE, new Chest("vault", 1));
      String griefed = world.contentHash();

      History.Rollback done = world.history().rollback(EVE, "admin");

      assertThat(done.restored()).isEqualTo(2);
      assertThat(done.restoredToEarlierEdit()).isEqualTo(1);
      assertThat(world.contentHash()).isEqualTo(before);
      assertThat(world.change("").find(NAMED, "name", "vault").values())
          .containsExactly(new Chest("vault", 90));
      Worlds.eventually(() -> redrawn.equals(Set.of(HERE.chunk(), THERE.chunk())));

      long revision = done.revisions().get(0);
      world.history().rollback(Filter.all().revisions(revision, revision), "admin");
      assertThat(world.contentHash()).isEqualTo(griefed);
    }
  }

  @Test
  void anUndoneEditAndItsUndoingBlockNothing() {
    try (World world = Worlds.open(saves)) {
      for (BlockPos at : List.of(HERE, THERE)) {
        set(world, "alice", at, "planks");
        set(world, "mallory", at, "lava");
        set(world, "eve", at, "tnt");
      }
      set(world, "eve", THERE, "lava");
      History history = world.history();
      Filter mallory = Filter.all().by("mallory");
      assertThat(history.previewRollback(mallory).keptByActor()).isEqualTo(Map.of("eve", 2L));

      History.Rollback first = history.rollback(EVE, "admin");
      History.Rollback second = history.rollback(mallory, "admin");
      assertThat(first.restored()).as("eve's edits there cancel out").isEqualTo(1);
      assertThat(List.of(block(world, HERE), block(world, THERE))).containsOnly("planks");
      History.Rollback again = history.rollback(EVE, "admin");
      assertThat(again.revisions()).isEmpty();
      assertThat(again.kept()).isZero();

      assertThat(undo(world, first).keptByActor()).isEqualTo(Map.of("admin", 2L));
      undo(world, second);
      undo(world, first);
      assertThat(block(world, HERE)).isEqualTo("tnt");
      assertThat(history.previewRollback(mallory).keptByActor()).isEqualTo(Map.of("eve", 2L));
    }
  }

  @Test
  void aPlayerWhoRebuildsTheSameBlockIsNoRollback() {
    try (World world = Worlds.open(saves)) {
      set(world, "eve", HERE, "stone");
      set(world, "rollback", HERE, "air");
      set(world, "rollback", HERE, "stone");
      assertThat(world.history().rollback(EVE, "admin").kept()).isEqualTo(1);
    }
  }

  @Test
  void aChestThatIsSetToAChestHasHistoryAndComesBack() {
    try (World world = Worlds.open(saves)) {
      place(world, PLAIN, "alice", HERE, new Chest("vault", 64));
      set(world, "eve", HERE, "chest");
      set(world, "bob", HERE, "chest");
      assertThat(edits(world, Filter.all())).containsExactly("alice null>chest", "eve chest>chest");

      History.Rollback done = world.history().rollback(EVE, "admin");
      assertThat(world.change("").getAttached(PLAIN, HERE)).contains(new Chest("vault", 64));
      undo(world, done);
      assertThat(world.change("").getAttached(PLAIN, HERE)).isEmpty();
    }
  }

  @Test
  void aChestThatARollbackBroughtBackIsNotFilledASecondTime() {
    try (World world = Worlds.open(saves)) {
      place(world, PLAIN, "alice", HERE, new Chest("vault", 64));
      Box box = Box.of(HERE);
      world.change("mallory").fill(box, world.blockId("open_chest")).keepAttached(box).commit();
      Filter broken = Filter.all().revisions(world.revision() + 1, Long.MAX_VALUE);
      set(world, "eve", HERE, "air");
      world.history().rollback(broken, "admin");
      world.change("alice").attach(PLAIN, HERE, new Chest("vault", 0)).commit();

      world.history().rollback(broken, "admin");
      world.history().rollback(Filter.all().by("mallory"), "admin");
      assertThat(block(world, HERE)).isEqualTo("chest");
      assertThat(world.change("").getAttached(PLAIN, HERE)).contains(new Chest("vault", 0));
    }
  }

  @Test
  void storedLandShowsAsTheOldBlockEvenAfterItIsStoredAgain() {
    WorldSpec spec = WorldSpec.of(Seed.of(1), "g", 1);
    Worlds.saves(saves).build("w", spec, WorldOptions.defaults(), world -> store(world, "lava"));
    try (World world = Worlds.saves(saves).open("w", spec)) {
      Filter lava = Filter.all().ofBlock("lava");
      set(world, "eve", HERE, "obsidian");
      assertThat(world.history().covers(lava)).isTrue();
      assertThat(world.history().rollback(lava, "admin").isComplete()).isTrue();
      store(world, "sand");

      assertThat(edits(world, lava)).containsExactly("eve lava>obsidian", "admin obsidian>lava");
      assertThat(Worlds.rows(world, "SELECT actor FROM block_history WHERE old_block = 'lava'"))
          .containsExactly("eve");
    }
  }

  @Test
  void aRecordThatTheEditKeptStays() {
    try (World world = Worlds.open(saves)) {
      place(world, PLAIN, "alice", HERE, new Chest("a", 1));
      Box box = Box.of(HERE);
      world.change("eve").fill(box, world.blockId("open_chest")).keepAttached(box).commit();
      world.change("alice").attach(PLAIN, HERE, new Chest("a", 2)).commit();

      world.history().rollback(EVE, "admin");

      assertThat(world.getBlock(1, 2, 3)).isEqualTo(world.blockId("chest"));
      assertThat(world.change("").getAttached(PLAIN, HERE)).contains(new Chest("a", 2));
    }
  }

  @Test
  void aTakenUniqueKeyIsNotGivenTwiceEvenWithoutTheGamesTypes() {
    try (World world = Worlds.open(saves)) {
      place(world, NAMED, "alice", HERE, new Chest("vault", 90));
      set(world, "eve", HERE, "air");
      place(world, NAMED, "alice", THERE, new Chest("vault", 5));
    }
    try (World tool = Worlds.open(saves)) {
      History.Rollback done = tool.history().rollback(EVE, "admin");

      assertThat(done.restored()).isEqualTo(1);
      assertThat(done.recordsLeftOut()).isEqualTo(1);
      assertThat(tool.change("").find(NAMED, "name", "vault").values())
          .containsExactly(new Chest("vault", 5));
    }
  }

  @Test
  void aRecordThatIsOlderThanAnIndexIsListedInIt() {
    try (World world = Worlds.open(saves)) {
      place(world, PLAIN, "alice", HERE, new Chest("old", 90));
      set(world, "eve", HERE, "air");
    }
    try (World world = Worlds.open(saves)) {
      place(world, NAMED, "alice", THERE, new Chest("new", 5));
    }
    try (World tool = Worlds.open(saves)) {
      tool.history().rollback(EVE, "admin");
    }
    try (World world = Worlds.open(saves)) {
      assertThat(world.change("").find(NAMED, "name", "old")).hasSize(1);
    }
  }

  /** The index's function is the game's code, and runs between the plan and its commit. */
  @Test
  void anEditMadeDuringTheRollbackIsKept() {
    AtomicReference<Runnable> meanwhile = new AtomicReference<>(() -> {});
    RecordType<Chest> hooked =
        PLAIN.withIndex(
            "name",
            chest -> {
              meanwhile.getAndSet(() -> {}).run();
              return chest.name();
            });
    try (World world = Worlds.open(saves)) {
      place(world, hooked, "alice", HERE, new Chest("vault", 90));
      set(world, "eve", HERE, "air");
      set(world, "eve", THERE, "lava");
      meanwhile.set(() -> set(world, "eve", THERE, "flower"));

      History.Rollback done = world.history().rollback(EVE, "admin");

      assertThat(done.restored()).isEqualTo(1);
      assertThat(done.kept()).isEqualTo(1);
      assertThat(world.getBlock(100, 2, 3)).isEqualTo(world.blockId("flower"));
      assertThat(world.getBlock(1, 2, 3)).isEqualTo(world.blockId("chest"));
    }
  }

  @Test
  void aPlayerWhoBuildsThroughoutLosesNothing() {
    try (World world = Worlds.open(saves)) {
      Box plot = Box.of(0, 0, 0, 63, 7, 63);
      world.change("eve").fill(plot, world.blockId("lava")).commit();
      int flower = world.blockId("flower");
      int[] expected = new int[(int) plot.volume()];
      Arrays.fill(expected, World.NO_BLOCK);

      var rollback = world.readAsync(w -> w.history().rollback(EVE, "admin"));
      Random random = new Random(1);
      for (int i = 0; i < 5000 && !rollback.isDone(); i++) {
        int[] at = {random.nextInt(64), random.nextInt(8), random.nextInt(64)};
        world.change("bob").setBlock(at[0], at[1], at[2], flower).commit();
        expected[plot.index(at[0], at[1], at[2])] = flower;
        LockSupport.parkNanos(100_000);
      }
      History.Rollback done = rollback.join();

      int[] found = new int[expected.length];
      world.readBlocks(plot).copyTo(found);
      assertThat(found).isEqualTo(expected);
      assertThat(done.restored() + done.kept()).isEqualTo(plot.volume());
    }
  }

  @Test
  void aRollbackPastTheCapBecomesSeveralChanges() {
    try (World world = Worlds.open(saves, WorldOptions.defaults().withQueueBytes(64 << 10))) {
      for (int x = 0; x < 100; x++) {
        place(world, NAMED, "alice", BlockPos.of(x, 0, 0), new Chest("chest " + x, x));
      }
      String before = world.contentHash();
      long since = world.revision() + 1;
      world.change("eve").fill(Box.of(0, 0, 0, 99, 3, 3), world.blockId("lava")).commit();
      HistoryTest.scatter(world, new Random(1), 10, 400, 100);

      History.Rollback done =
          world.history().rollback(Filter.all().revisions(since, Long.MAX_VALUE), "admin");

      assertThat(done.revisions()).hasSizeGreaterThan(3);
      assertThat(done.recordsRestored()).isEqualTo(100);
      assertThat(world.contentHash()).isEqualTo(before);
    }
  }

  private static History.Rollback undo(World world, History.Rollback done) {
    long revision = done.revisions().get(0);
    return world.history().rollback(Filter.all().revisions(revision, revision), "admin");
  }

  private static List<String> edits(World world, Filter filter) {
    return world
        .history()
        .edits(filter, History.Order.OLDEST_FIRST)
        .map(edit -> edit.actor() + " " + edit.oldBlock() + ">" + edit.newBlock())
        .toList();
  }

  private static String block(World world, BlockPos at) {
    return world.blockName(world.getBlock(at.x(), at.y(), at.z()));
  }

  private static void store(World world, String block) {
    int[] blocks = new int[ChunkPos.VOLUME];
    Arrays.fill(blocks, world.blockId(block));
    world.change("").putChunks(HERE.chunk().box(), blocks, StoredChunk.Origin.GENERATED).commit();
  }

  private static void place(
      World world, RecordType<Chest> type, String actor, BlockPos at, Chest chest) {
    world.change(actor).fill(Box.of(at), world.blockId("chest")).attach(type, at, chest).commit();
  }

  private static void set(World world, String actor, BlockPos at, String block) {
    world.change(actor).fill(Box.of(at), world.blockId(block)).commit();
  }
}
