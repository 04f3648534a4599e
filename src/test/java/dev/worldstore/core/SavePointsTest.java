package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.Replication;
import dev.worldstore.SavePoints;
import dev.worldstore.Saves;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.MixedChanges;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class SavePointsTest {
  private static final RecordType<byte[]> BLOBS = MixedChanges.BLOBS;
  private static final WorldOptions SMALL_QUEUE = MixedChanges.OPTIONS.withQueueBytes(64 << 10);

  @TempDir Path folder;

  private World open() {
    return Worlds.open(folder, MixedChanges.OPTIONS);
  }

  /** Returns all that a return must bring back. */
  private static List<Object> state(World world) {
    world.flush();
    Map<String, String> meta = new TreeMap<>(world.info().metadata());
    meta.keySet().removeIf(key -> MetaKeys.isLocal(key) || key.equals(MetaKeys.CREATED));
    return List.of(world.contentHash(), meta);
  }

  private static void fill(World world, int records, int value) {
    for (int i = 0; i < records; i++) {
      world
          .change("a")
          .put(BLOBS, "b" + i, new byte[] {(byte) value})
          .setBlock(i * 16, 0, 0, world.blockId("b" + value))
          .commit();
    }
  }

  private static long pinned(World world) {
    return world.savePoints().list().stream().mapToLong(SavePoints.Point::pinnedBytes).sum();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  @Tag("slow")
  void anyPointComesBackInAnyOrder_hereAndInReplicasAndCopies(long seed) {
    Random random = new Random(seed);
    MixedChanges changes = new MixedChanges(seed);
    Map<String, List<Object>> saved = new TreeMap<>();
    Saves saves = Worlds.saves(folder);
    WorldOptions follower = MixedChanges.withOtherIds().asReplica();
    try (World world = open();
        World replica = saves.create("replica", Worlds.SPEC, follower);
        World late = saves.create("late", Worlds.SPEC, follower)) {
      Feeds.join(world, replica, Replication.Request.FOLLOW);
      for (int round = 0; round < 60; round++) {
        changes.commit(world, random.nextInt(8));
        String name = "p" + random.nextInt(4);
        int kind = random.nextInt(8);
        if (kind == 0) {
          assertThat(world.savePoints().delete(name)).isEqualTo(saved.remove(name) != null);
        } else if (kind < 3 || !saved.containsKey(name)) {
          world.savePoints().save(name);
          saved.put(name, state(world));
        } else {
          world.savePoints().returnTo(name);
          assertThat(state(world)).as("round %d", round).isEqualTo(saved.get(name));
        }
      }
      assertThat(Feeds.join(world, replica, Replication.Request.FOLLOW))
          .contains(Replication.Result.CHANGES)
          .doesNotContain(Replication.Result.STATE);
      assertThat(world.care().verify().problems()).isEmpty();
      Feeds.dropJournal(world);
      world.care().compaction().dense().run();
      assertThat(Feeds.join(world, late, Replication.Request.FOLLOW))
          .contains(Replication.Result.STATE);
      for (World promoted : List.of(replica, late)) {
        promoted.replication().replica().promote();
        assertReturnsToEach(promoted, saved);
      }
    }
    Saves elsewhere = Saves.in(folder.resolve("elsewhere"));
    saves.copy("w", elsewhere, "copy");
    try (World world = open();
        World copy = elsewhere.open("copy", MixedChanges.OPTIONS)) {
      assertReturnsToEach(world, saved);
      assertReturnsToEach(copy, saved);
    }
  }

  private static void assertReturnsToEach(World world, Map<String, List<Object>> saved) {
    assertThat(world.savePoints().list())
        .isNotEmpty()
        .extracting(SavePoints.Point::name)
        .containsExactlyInAnyOrderElementsOf(saved.keySet());
    saved.forEach(
        (name, state) -> {
          world.savePoints().returnTo(name);
          assertThat(state(world)).isEqualTo(state);
          Worlds.assertConsistent(world);
        });
  }

  @Test
  void savingWaitsForNoDisk_andSplitsTheChangesAroundIt() {
    try (World world = open()) {
      Runnable resume = Worlds.stall(world);
      try {
        fill(world, 2, 1);
        world.savePoints().save("start");
        fill(world, 3, 2);
      } finally {
        resume.run();
      }
      Set<RecordKey> heard = ConcurrentHashMap.newKeySet();
      world.addListener(
          Runnable::run,
          new WorldListener() {
            @Override
            public void onRecordsChanged(Set<RecordKey> keys) {
              heard.addAll(keys);
            }
          });
      SavePoints.Returned returned = world.savePoints().returnTo("start");
      Worlds.eventually(() -> heard.equals(returned.records()));
      assertThat(returned.revision()).isEqualTo(7);
      assertThat(returned.chunks())
          .containsExactlyInAnyOrder(
              ChunkPos.of(0, 0, 0), ChunkPos.of(1, 0, 0), ChunkPos.of(2, 0, 0));
      assertThat(returned.records())
          .extracting(RecordKey::id)
          .containsExactlyInAnyOrder("b0", "b1", "b2");
      assertThat(returned.operationsChanged()).isFalse();
      assertThat(world.get(BLOBS, "b1").orElseThrow()).containsExactly(1);
      assertThat(world.getBlock(32, 0, 0)).isEqualTo(World.NO_BLOCK);
    }
  }

  @Test
  void whatIsPinnedFollowsWhatDiffers() {
    try (World world = open()) {
      world.savePoints().save("start");
      assertThat(pinned(world)).isZero();
      fill(world, 20, 1);
      long once = pinned(world);
      fill(world, 20, 2);
      assertThat(pinned(world)).isEqualTo(once).isPositive();
      world.savePoints().save("quick");
      world.savePoints().returnTo("start");
      world.savePoints().save("quick");
      assertThat(pinned(world)).isZero();
      fill(world, 20, 3);
      world.savePoints().returnTo("quick");
      assertThat(pinned(world)).isZero();
    }
  }

  @Test
  void theAbandonedPresentIsNotWrittenBack() {
    try (World world = open()) {
      world.savePoints().save("start");
      world.dirtySet(BLOBS).markChanged("marked", () -> new byte[1]);
      Change stale = world.change("a").put(BLOBS, "stale", new byte[1]);
      world.savePoints().returnTo("start");
      assertThatThrownBy(stale::commit).isInstanceOf(WorldStoreException.Conflict.class);
      world.change("a").put(BLOBS, "fresh", new byte[1]).commit();
    }
    try (World world = open()) {
      assertThat(world.repository(BLOBS).scan(null, 9)).containsOnlyKeys("fresh");
    }
  }

  @Test
  void aReturnThatStandsInTheMiddleIsFinishedAtTheNextOpenOrPromotion() {
    Worlds.assumeFiles();
    List<Object> start;
    long middle;
    try (World world = Worlds.open(folder, SMALL_QUEUE)) {
      fill(world, 100, 1);
      world.savePoints().save("start");
      start = state(world);
      world.care().backup();
      fill(world, 600, 2);
      long before = world.revision();
      middle = (before + world.savePoints().returnTo("start").revision()) / 2;
      assertThat(state(world)).isEqualTo(start);
    }
    Saves.in(folder).care("w").restore(middle);
    try (World reader = Saves.in(folder).openReadOnly("w")) {
      assertThat(reader.info().metadata()).containsEntry("returning_to", "start");
      assertThatThrownBy(() -> MixedChanges.contents(reader))
          .isInstanceOf(WorldStoreException.Conflict.class);

      try (World replica =
          Saves.in(folder).create("replica", Worlds.SPEC, SMALL_QUEUE.asReplica())) {
        Feeds.join(reader, replica, Replication.Request.FOLLOW);
        assertThat(replica.revision()).isEqualTo(middle);
        replica.replication().replica().promote();
        assertThat(state(replica)).isEqualTo(start);
        fill(replica, 1, 3);
      }
    }
    try (World world = open()) {
      assertThat(state(world)).isEqualTo(start);
      fill(world, 1, 3);
    }
  }

  @Test
  void aDamagedRowIsFound_refusesTheWholeReturn_andIsRepaired() throws SQLException {
    Path file = Worlds.database(folder);
    List<Object> start;
    try (World world = Worlds.open(folder, SMALL_QUEUE.withAutoRepair(false))) {
      world.savePoints().save("start");
      start = state(world);
      fill(world, 200, 1);
      List<Object> end = state(world);
      Worlds.byHand(file, "UPDATE save_point_rows SET checksum = 0 WHERE key = '4:blob b99'");
      assertThatThrownBy(() -> world.savePoints().returnTo("start"))
          .isInstanceOf(WorldStoreException.Damaged.class);
      assertThat(state(world)).isEqualTo(end);
    }
    assertThat(Saves.in(folder).care("w").verify().summary()).contains("save point");
    assertThat(Saves.in(folder).care("w").repair().isLossless()).isTrue();
    try (World world = open()) {
      assertReturnsToEach(world, Map.of("start", start));
    }
  }

  @Test
  void recordsThatComeBackJoinANewerIndex() {
    RecordType<String> signs = MixedChanges.SIGNS;
    try (World world = open()) {
      world.change("a").put(signs, "old", "hello").commit();
      world.savePoints().save("start");
    }
    RecordType<String> indexed = signs.withIndex("text", text -> text);
    try (World world = Worlds.open(folder, WorldOptions.defaults().withRecordTypes(indexed))) {
      world.savePoints().returnTo("start");
      assertThat(world.repository(indexed).find("text", "hello")).containsOnlyKeys("old");
    }
  }

  @Test
  void aPointOfAnOlderGeneratorNeedsAWorldWithoutTerrain() {
    Terrain flat = (dimension, x, y, z) -> 0;
    WorldOptions first = WorldOptions.defaults().withBlocks(List.of("air")).withTerrain(flat);
    try (World world = Worlds.open(folder, first)) {
      world.savePoints().save("old");
    }
    WorldOptions second =
        first.withGenerator("hills", 2).withGeneratorUpgrade("hills", 1, 1, world -> flat);
    try (World world = Worlds.saves(folder).open("w", second)) {
      world.savePoints().save("new");
      assertThatThrownBy(() -> world.savePoints().returnTo("old"))
          .isInstanceOf(WorldStoreException.SpecMismatch.class);
      world.savePoints().returnTo("new");
    }
    try (World world = Worlds.saves(folder).open("w")) {
      world.savePoints().returnTo("old");
      assertThat(world.spec()).isEqualTo(Worlds.SPEC);
    }
  }

  @Test
  void namesThumbnailsAndLimits() {
    byte[] picture = new byte[Limits.THUMBNAIL_BYTES];
    new Random(1).nextBytes(picture);
    String name = "château '🌍'";
    try (World world = open()) {
      SavePoints points = world.savePoints();
      points.save(name, picture);
      points.save("0", picture);
      IntStream.range(0, Limits.SAVE_POINTS - 1).forEach(i -> points.save(Integer.toString(i)));
      assertThatThrownBy(() -> points.save("more"))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
      assertThatThrownBy(() -> points.save("")).isInstanceOf(WorldStoreException.Invalid.class);
      assertThatThrownBy(() -> points.save("0", new byte[picture.length + 1]))
          .isInstanceOf(WorldStoreException.Invalid.class);
      assertThatThrownBy(() -> points.returnTo("more"))
          .isInstanceOf(WorldStoreException.NotFound.class);
    }
    try (World reader = Worlds.saves(folder).openReadOnly("w")) {
      List<SavePoints.Point> points = reader.savePoints().list();
      assertThat(points).hasSize(Limits.SAVE_POINTS);
      assertThat(points.get(0).name()).isEqualTo(name);
      assertThat(points.get(0).thumbnail().orElseThrow()).isEqualTo(picture);
      assertThat(points.get(1).thumbnail()).isEmpty();
      assertThatThrownBy(() -> reader.savePoints().returnTo(name))
          .isInstanceOf(WorldStoreException.ReadOnly.class);
    }
  }
}
