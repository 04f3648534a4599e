package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Compaction;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk.Origin;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
  private static final RecordType<byte[]> CHESTS =
      RecordType.bytes("chest", 1).withIndex("first", bytes -> "" + bytes[0]);
  private static final WorldOptions OPTIONS =
      WorldOptions.defaults().withBlocks(List.of("air", "stone"));

  @TempDir Path saves;

  @Test
  void halfEmptyPagesArePackedToNearlyWhatVacuumGives() throws SQLException {
    Saves.in(saves).build("w", Worlds.SPEC, OPTIONS, CompactionTest::fillThenThin);
    Path file = Worlds.database(saves);
    Path vacuumed = saves.resolve("vacuumed.db");
    Worlds.byHand(file, "VACUUM INTO '" + vacuumed + "'");
    try (World world = Saves.in(saves).open("w", OPTIONS)) {
      String hash = world.contentHash();
      long before = file.toFile().length();
      long ideal = vacuumed.toFile().length();
      long free = Long.parseLong(Worlds.rows(world, "SELECT * FROM pragma_freelist_count").get(0));
      assertThat(before - 4096 * free).as("without its empty pages").isGreaterThan(ideal * 13 / 10);

      long estimate = world.care().compaction().preview().bytesAfter();
      Compaction.Result result = world.care().compaction().run();

      assertThat(file.toFile().length())
          .isLessThan(ideal * 11 / 10)
          .isLessThan(result.bytesBefore());
      assertThat(estimate).isBetween(ideal * 9 / 10, ideal * 12 / 10);
      assertThat(world.contentHash()).isEqualTo(hash);
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  /** Leaves three rows in five of the chunks, the records and their index. */
  private static void fillThenThin(World world) {
    for (boolean thin : new boolean[] {false, true}) {
      for (int i = 0; i < 6000; i++) {
        Box box = Box.of(16 * i, 0, 0, 16 * i, 0, 15);
        if (!thin) {
          world.change("a").fill(box, 1).put(CHESTS, "c" + i, new byte[60]).commit();
        } else if (i % 5 < 2) {
          world.change("a").fill(box, World.NO_BLOCK).delete(CHESTS, "c" + i).commit();
        }
      }
      world.flush();
    }
  }

  @Test
  void journalThatNoBackupNeedsIsGivenBack() {
    try (World world = Worlds.open(saves, OPTIONS)) {
      byte[] noise = new byte[100_000];
      for (int i = 0; i < 1100; i++) {
        new Random(i).nextBytes(noise);
        world.change("a").put(CHESTS, "c", i < 30 ? noise : new byte[] {(byte) i}).commit();
      }
      for (int i = 0; i < 2; i++) {
        world.change("a").setBlock(i, 0, 0, 1).commit();
        world.care().backup();
      }
      assertThat(world.info().bytes()).isGreaterThan(3_000_000);
      assertThat(world.care().compaction().run().bytesAfter()).isLessThan(1_000_000);
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  @Test
  void dropsWhatLiesWhollyOutsideEveryBoxOfItsDimension() {
    try (World world = Worlds.open(saves, OPTIONS)) {
      Change change = world.change("a");
      for (int x : new int[] {-17, -16, 15, 16, 1000, 2000}) {
        change.setBlock(x, 0, 0, 1);
      }
      change.setBlock(3, 2000, 0, 0, 1).attach(CHESTS, new BlockPos(0, 2000, 0, 0), new byte[1]);
      change.commit();
      store(world, 50, Origin.CHANGED).setBlock(800, 0, 0, 1).commit();
      Compaction compaction =
          world
              .care()
              .compaction()
              .dropOutside(Box.of(-1, 0, 0, 0, 0, 0))
              .dropOutside(Box.of(1000, 5, 5, 1000, 5, 5));

      long revision = world.revision();
      assertThat(compaction.preview())
          .extracting("droppedChunks", "droppedEdits")
          .containsExactly(4L, 4L);
      assertThat(world.revision()).isEqualTo(revision);
      assertThat(compaction.run())
          .extracting("droppedChunks", "droppedEdits")
          .containsExactly(4L, 4L);

      assertThat(Worlds.rows(world, "SELECT dimension, x FROM block_edits ORDER BY 1, 2"))
          .containsExactly("0|-16", "0|15", "0|1000", "3|2000");
      assertThat(world.storedChunks(null, 9)).isEmpty();
      assertThat(world.repository(CHESTS).count()).isZero();
      assertThat(world.care().verify().problems()).isEmpty();
    }
  }

  @Test
  void dropsAttachedRecordsOutsideThoughTheirChunksHoldNothingElse() {
    try (World world = Worlds.open(saves, OPTIONS.withQueueBytes(64 << 10))) {
      for (int x = 0; x < 50; x++) {
        world
            .change("a")
            .attach(CHESTS, BlockPos.of(16 * x, 0, 0), new byte[1])
            .attach(CHESTS, BlockPos.of(16 * x, 1, 0), new byte[1])
            .commit();
      }
      Player far = Player.NEW.withPosition(Position.of(5000, 0, 0));
      world.change("a").put(Player.TYPE, "alice", far).commit();
      Compaction compaction = world.care().compaction().dropOutside(ChunkPos.of(0, 0, 0).box());

      assertThat(compaction.preview().droppedChunks()).isEqualTo(49);
      assertThat(compaction.run().droppedChunks()).isEqualTo(49);
      assertThat(world.repository(CHESTS).scan(null, 9)).containsOnlyKeys("@0:0,0,0", "@0:0,1,0");
      assertThat(world.get(Player.TYPE, "alice")).contains(far);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void dropsOnlyGeneratedChunksThatNobodyHasTouched() {
    try (World world = Worlds.open(saves, OPTIONS)) {
      store(world, 0, Origin.GENERATED).commit();
      store(world, 1, Origin.CHANGED).commit();
      store(world, 2, Origin.GENERATED).setBlock(32, 0, 0, 1).commit();
      store(world, 3, Origin.GENERATED)
          .attach(CHESTS, new BlockPos(0, 48, 0, 0), new byte[1])
          .commit();
      world.change("a").putLayer(ChunkPos.of(4, 0, 0).box(), "light", new byte[4096]).commit();

      assertThat(world.care().compaction().dropGenerated().preview().droppedChunks()).isEqualTo(1);
      assertThat(world.care().compaction().dropGenerated().run().droppedChunks()).isEqualTo(1);
      assertThat(world.storedChunks(null, 9)).extracting(ChunkPos::x).containsExactly(1, 2, 3, 4);
    }
  }

  @Test
  void whatAPlayerBuildsMeanwhileIsNeverDropped() {
    int chunks = 2000;
    try (World world = Worlds.open(saves, OPTIONS)) {
      for (int x = 0; x < chunks; x++) {
        store(world, x, Origin.GENERATED).commit();
      }
      world.flush();
      var done = CompletableFuture.supplyAsync(world.care().compaction().dropGenerated()::run);
      Random random = new Random(1);
      int built = 0;
      for (; built < 4000 && (built == 0 || !done.isDone()); built++) {
        world
            .change("p")
            .setBlock(16 * random.nextInt(chunks), built / 256, built / 16 % 16, 1)
            .commit();
        LockSupport.parkNanos(50_000);
      }
      done.join();
      Random again = new Random(1);
      for (int i = 0; i < built; i++) {
        assertThat(world.getBlock(16 * again.nextInt(chunks), i / 256, i / 16 % 16)).isEqualTo(1);
      }
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void theCommandPreviewsBesideAGameAndRunsWithoutOne() throws IOException {
    Path slot = saves.resolve("w");
    try (World world = Worlds.open(saves, OPTIONS)) {
      store(world, 0, Origin.GENERATED).setBlock(-1, 99, 0, 0, 1).commit();
      world.flush();
      assertThat(Cli.run("compact", slot, "--drop-generated", "--dry-run").successfulOutput())
          .startsWith("Would drop 1 chunk with 0 edits.");
      assertThat(Cli.run("compact", slot).refusal(1)).contains("in use");
      try (World reader = Saves.in(saves).openReadOnly("w")) {
        assertThatThrownBy(reader.care().compaction()::run)
            .isInstanceOf(WorldStoreException.ReadOnly.class);
      }
    }
    Cli.run("compact", slot, "--dimension", "nether").refusal(2);
    JsonNode report =
        Cli.json("compact", slot, "--drop-outside", "-5,0,0,5,9,9", "--dimension", "nether");
    assertThat(report.get("dropped_edits").asLong()).isEqualTo(1);
    assertThat(report.get("bytes_after").asLong()).isEqualTo(Files.size(Worlds.database(saves)));
  }

  private static Change store(World world, int chunkX, Origin origin) {
    return world.change("a").putChunks(ChunkPos.of(chunkX, 0, 0).box(), new byte[4096], origin);
  }
}
