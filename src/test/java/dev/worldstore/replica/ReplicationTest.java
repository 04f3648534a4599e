package dev.worldstore.replica;

import static dev.worldstore.Replication.Request.COMPARE;
import static dev.worldstore.Replication.Request.FOLLOW;
import static dev.worldstore.Replication.Request.REPAIR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Replication;
import dev.worldstore.Replication.Reason;
import dev.worldstore.Replication.Result;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.MixedChanges;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
class ReplicationTest {
  private final MixedChanges changes = new MixedChanges(7);
  private final Set<ChunkPos> redrawn = ConcurrentHashMap.newKeySet();
  private final List<World> opened = new ArrayList<>();

  @TempDir Path folder;
  private World source;
  private World replica;

  @BeforeEach
  void openBoth() {
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onChunksChanged(Set<ChunkPos> chunks) {
            redrawn.addAll(chunks);
          }
        };
    source = open("source", MixedChanges.OPTIONS.withHistory(Duration.ofDays(1), 1 << 30));
    replica =
        open(
            "replica",
            MixedChanges.withOtherIds().asReplica().withListener(Runnable::run, listener));
  }

  @AfterEach
  void closeAll() {
    opened.forEach(World::close);
  }

  private World open(String slot, WorldOptions options) {
    opened.add(Worlds.saves(folder).openOrCreate(slot, Worlds.SPEC, options));
    return opened.get(opened.size() - 1);
  }

  private Replication.Replica side() {
    return replica.replication().replica();
  }

  private Replication.Feed subscribe() {
    Replication.Feed feed = source.replication().subscribe(side().hello());
    assertThat(side().apply(feed.poll(Duration.ZERO).orElseThrow())).isEqualTo(Result.ACCEPTED);
    return feed;
  }

  private List<byte[]> play(Replication.Feed feed, int count) {
    changes.commit(source, count);
    source.flush();
    return Feeds.drain(feed);
  }

  private void set(World world, int x, String block) {
    world.change("a").setBlock(x, 500, 0, world.blockId(block)).commit();
    world.flush();
  }

  private void assertEqualWorlds() {
    assertThat(MixedChanges.contents(replica)).isEqualTo(MixedChanges.contents(source));
    assertThat(replica.revision()).isEqualTo(source.revision());
    Worlds.assertConsistent(replica);
  }

  private void assertRefused(Reason reason, ThrowingCallable call) {
    String before = MixedChanges.contents(replica);
    assertThat(catchThrowableOfType(Replication.Refused.class, call).reason()).isEqualTo(reason);
    assertThat(MixedChanges.contents(replica)).isEqualTo(before);
  }

  @Test
  void replica_followsWithOtherIds_andIgnoresDuplicates() {
    changes.commit(source, 40);
    List<byte[]> all = new ArrayList<>();
    try (Replication.Feed feed = subscribe()) {
      for (int round = 0; round < 8; round++) {
        for (byte[] frame : play(feed, 1 + round * 5)) {
          assertThat(side().apply(frame)).isEqualTo(Result.CHANGES);
          all.add(frame);
        }
      }
      assertThat(List.of(feed.revision(), side().sourceRevision())).containsOnly(source.revision());
    }
    assertThat(all).map(side()::apply).containsOnly(Result.DUPLICATE);
    assertEqualWorlds();
    assertThat(replica.blockId("stone")).isNotEqualTo(source.blockId("stone"));
    Worlds.eventually(
        () ->
            redrawn.containsAll(source.editedChunks(null, 1000))
                && redrawn.containsAll(source.storedChunks(null, 1000)));
  }

  @Test
  void feed_givesOnlyDurableChanges_andWakesForThem() {
    try (Replication.Feed feed = subscribe()) {
      Runnable resume = Worlds.stall(source);
      changes.commit(source, 3);
      try {
        assertThat(feed.poll(Duration.ofMillis(20))).isEmpty();
      } finally {
        resume.run();
      }
      assertThat(side().apply(feed.poll(Duration.ofMinutes(1)).orElseThrow()))
          .isEqualTo(Result.CHANGES);
    }
    assertEqualWorlds();
  }

  @Test
  void gapsAndDamage_areRefused_andOverlapsAreSkipped() {
    try (Replication.Feed feed = subscribe();
        Replication.Feed late = subscribe()) {
      byte[] first = play(feed, 3).get(0);
      byte[] second = play(feed, 3).get(0);
      assertRefused(Reason.GAP, () -> side().apply(second));
      for (int i = 0; i < first.length; i++) {
        byte[] flipped = first.clone();
        flipped[i] ^= (byte) (1 << i % 8);
        for (byte[] bad : List.of(flipped, Arrays.copyOf(first, i))) {
          assertThat(
                  catchThrowableOfType(Replication.Refused.class, () -> side().apply(bad)).reason())
              .isEqualTo(Reason.DAMAGED);
        }
      }
      assertThat(replica.revision()).isZero();
      side().apply(first);
      assertThat(Feeds.drain(late)).map(side()::apply).containsExactly(Result.CHANGES);
    }
    assertEqualWorlds();
    assertRefused(Reason.DAMAGED, () -> source.replication().subscribe(new byte[100]));
  }

  @Test
  void anotherSpecOrTerrain_isRefusedOnBothSides() {
    try (World other = Worlds.saves(folder).create("other", WorldSpec.of(Seed.of(5), "hills", 1));
        Replication.Feed feed = other.replication().subscribe(side().hello())) {
      byte[] refusal = feed.poll(Duration.ZERO).orElseThrow();
      assertThatThrownBy(() -> side().apply(refusal)).hasMessageContaining("The source has seed 5");
      assertRefused(Reason.SPEC, () -> feed.poll(Duration.ZERO));
      try (World its =
              Worlds.saves(folder)
                  .create("its", other.spec(), WorldOptions.defaults().asReplica());
          Replication.Feed foreign =
              other.replication().subscribe(its.replication().replica().hello())) {
        set(other, 0, "stone");
        assertThat(Feeds.drain(foreign))
            .hasSize(2)
            .allSatisfy(frame -> assertRefused(Reason.SPEC, () -> side().apply(frame)));
      }
    }
    World hills = open("hills", ground(10, "air", "stone"));
    assertThat(Feeds.join(hills, open("same", ground(10, "stone", "air").asReplica()), FOLLOW))
        .containsExactly(Result.ACCEPTED);
    assertRefused(
        Reason.TERRAIN,
        () -> Feeds.join(hills, open("higher", ground(11, "air", "stone").asReplica()), FOLLOW));
  }

  private static WorldOptions ground(int height, String... blocks) {
    List<String> names = List.of(blocks);
    return WorldOptions.defaults()
        .withBlocks(names)
        .withTerrain((dimension, x, y, z) -> names.indexOf(y < height ? "stone" : "air"));
  }

  @Test
  void anotherTimeline_isRefused_evenWithTheSameWorldId() throws IOException {
    Worlds.assumeFiles();
    set(source, 0, "stone");
    source.close();
    Path earlier =
        Files.copy(
            folder.resolve("source/world.db"),
            Files.createDirectory(folder.resolve("fork")).resolve("world.db"));
    source = open("source", MixedChanges.OPTIONS);
    World fork = open(earlier.getParent().getFileName().toString(), MixedChanges.OPTIONS);
    Feeds.join(source, replica, FOLLOW);
    try (Replication.Feed forked = fork.replication().subscribe(side().hello())) {
      side().apply(forked.poll(Duration.ZERO).orElseThrow());
      set(source, 1, "stone");
      Feeds.join(source, replica, FOLLOW);
      assertRefused(Reason.TIMELINE, () -> Feeds.join(fork, replica, REPAIR));
      for (int x = 2; x < 4; x++) {
        set(fork, x, "dirt");
        byte[] frame = Feeds.drain(forked).get(0);
        assertRefused(Reason.TIMELINE, () -> side().apply(frame));
      }
    }
    assertRefused(Reason.TIMELINE, () -> Feeds.join(fork, replica, FOLLOW));
    World stranger = open("stranger", MixedChanges.OPTIONS);
    changes.commit(stranger, 10);
    Feeds.dropJournal(stranger);
    assertRefused(Reason.TIMELINE, () -> Feeds.join(stranger, replica, FOLLOW));
    assertThat(Feeds.join(stranger, replica, REPAIR)).endsWith(Result.STATE);
    source = stranger;
    assertEqualWorlds();
  }

  @Test
  void slowSubscriber_getsTheStateWhereTheJournalNoLongerReaches() {
    try (Replication.Feed feed = subscribe()) {
      set(source, 0, "stone");
      play(feed, 30).forEach(side()::apply);
      assertThat(replica.blockName(replica.getBlock(0, 500, 0))).isEqualTo("stone");
      byte[] noise = new byte[3 << 20];
      new Random(1).nextBytes(noise);
      source.change("a").removeEdit(0, 500, 0).put(MixedChanges.BLOBS, "big", noise).commit();
      changes.commit(source, 60);
      Feeds.dropJournal(source);
      List<byte[]> state = Feeds.drain(feed);
      String before = replica.contentHash();
      for (byte[] frame : state.subList(0, state.size() - 2)) {
        assertThat(List.of(side().apply(frame), side().apply(frame)))
            .containsExactly(Result.PART, Result.DUPLICATE);
      }
      assertRefused(Reason.GAP, () -> side().apply(state.get(state.size() - 1)));
      assertThat(replica.contentHash()).isEqualTo(before);
      assertThat(state.subList(state.size() - 2, state.size()))
          .map(side()::apply)
          .containsExactly(Result.PART, Result.STATE);
      assertThat(replica.getBlock(0, 500, 0)).as("not from the cache").isEqualTo(World.NO_BLOCK);
      assertThat(state).map(side()::apply).containsOnly(Result.DUPLICATE);
      assertThat(play(feed, 20)).map(side()::apply).containsOnly(Result.CHANGES);
    }
    assertEqualWorlds();
    assertThat(replica.info().metadata()).doesNotContainKey("history_retention");
    replica.close();
    replica = open("replica", MixedChanges.OPTIONS);
    assertEqualWorlds();
  }

  @Test
  void longBacklogAndLargeChanges_comeInBoundedMessages() {
    for (int i = 0; i < 2500; i++) {
      source.change("a").setBlock(i, 0, 0, source.blockId("b" + i % 300)).commit();
    }
    source.change("a").fill(Box.of(0, -80, 0, 199, -1, 199), source.blockId("stone")).commit();
    assertThat(Feeds.join(source, replica, FOLLOW))
        .doesNotContain(Result.STATE)
        .filteredOn(Result.CHANGES::equals)
        .hasSizeGreaterThan(3);
    assertThat(replica.contentHash()).isEqualTo(source.contentHash());
    Worlds.assertConsistent(replica);
  }

  @Test
  void changeTooLargeForAMessage_isSentAsTheState() {
    int[] stripes = {source.blockId("stone"), source.blockId("dirt")};
    Box box = Box.of(0, 0, 0, 127, 63, 127);
    Change striped = source.change("a");
    for (int x = 0; x <= box.maxX(); x++) {
      striped.fill(Box.of(x, 0, 0, x, box.maxY(), box.maxZ()), stripes[x % 2]);
    }
    striped.commit();
    assertThat(Feeds.join(source, replica, FOLLOW)).endsWith(Result.STATE);
    assertThat(replica.contentHash()).isEqualTo(source.contentHash());
    Worlds.eventually(() -> redrawn.equals(Set.copyOf(box.chunks())));
  }

  @Test
  void divergedReplica_failsLoudly_andOnlyTheChunksThatDifferAreSentAgain() throws SQLException {
    Worlds.assumeFiles();
    changes.commit(source, 50);
    for (int x = 0; x < 64; x += 16) {
      set(source, x, "stone");
    }
    Feeds.join(source, replica, FOLLOW);
    replica.close();
    replica = open("replica", MixedChanges.OPTIONS.withCacheBytes(0));
    Worlds.byHand(
        folder.resolve("replica/world.db"),
        "DELETE FROM edit_rows WHERE chunk_y = 31 AND chunk_x IN (0, 2)");
    set(source, 0, "dirt");
    assertThat(
            catchThrowableOfType(
                    Replication.Refused.class, () -> Feeds.join(source, replica, FOLLOW))
                .reason())
        .isEqualTo(Reason.DIVERGED);
    assertRefused(Reason.TIMELINE, () -> Feeds.join(source, replica, FOLLOW));

    set(source, 1, "dirt");
    assertThat(Feeds.join(source, replica, COMPARE)).containsExactly(Result.COMPARED);
    assertThat(side().differingChunks())
        .containsExactly(ChunkPos.of(0, 31, 0), ChunkPos.of(2, 31, 0));
    source.change("a").removeEdit(48, 500, 0).commit();
    source.flush();
    try (Replication.Feed feed = source.replication().subscribe(side().hello(REPAIR))) {
      Feeds.drain(feed).forEach(side()::apply);
      assertEqualWorlds();
      play(feed, 5).forEach(side()::apply);
    }
    assertEqualWorlds();
  }

  @Test
  void repair_atTheSameRevision_redrawsOnlyWhatDiffered() throws SQLException {
    Worlds.assumeFiles();
    set(source, 0, "stone");
    set(source, 16, "stone");
    Feeds.join(source, replica, FOLLOW);
    Worlds.eventually(() -> redrawn.size() == 2);
    redrawn.clear();
    Worlds.byHand(
        folder.resolve("replica/world.db"), "UPDATE edit_rows SET checksum = 0 WHERE chunk_x = 1");
    Feeds.join(source, replica, COMPARE);
    assertThat(Feeds.join(source, replica, REPAIR)).containsExactly(Result.ACCEPTED, Result.STATE);
    assertEqualWorlds();
    Worlds.eventually(() -> redrawn.equals(Set.of(ChunkPos.of(1, 31, 0))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aliases_takeEffect(boolean byState) {
    set(source, 0, "rock");
    Feeds.join(source, replica, FOLLOW);
    source.close();
    source = open("source", MixedChanges.OPTIONS.withBlockRename("rock", "stone"));
    if (byState) {
      Feeds.dropJournal(source);
    }
    Feeds.join(source, replica, FOLLOW);
    assertThat(replica.getBlock(0, 500, 0)).isEqualTo(replica.blockId("stone"));
  }

  @Test
  void replica_takesNoCommits_remembersThat_andCanBePromoted() {
    changes.commit(source, 30);
    Feeds.join(source, replica, FOLLOW);
    World sibling = open("sibling", MixedChanges.OPTIONS.asReplica());
    Feeds.join(replica, sibling, FOLLOW);
    replica.close();
    replica = open("replica", MixedChanges.OPTIONS.withCleanup(world -> set(world, 0, "air")));
    assertThatThrownBy(() -> set(replica, 0, "stone"))
        .isInstanceOf(WorldStoreException.ReadOnly.class)
        .hasMessageContaining("replica");
    assertThatThrownBy(replica::takeAuthority).isInstanceOf(WorldStoreException.ReadOnly.class);

    side().promote();
    assertThat(replica.newId()).isEqualTo(source.newId());
    set(replica, 0, "stone");
    replica.close();
    replica = open("replica", MixedChanges.OPTIONS);
    assertThat(replica.replication().isReplica()).isFalse();
    set(replica, 1, "stone");
    try (World follower = Worlds.saves(folder).openReadOnly("replica")) {
      assertThat(Feeds.join(follower, sibling, FOLLOW))
          .containsExactly(Result.ACCEPTED, Result.CHANGES);
    }
    assertThat(sibling.contentHash()).isEqualTo(replica.contentHash());
  }
}
