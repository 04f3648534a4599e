package dev.worldstore.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random changes must leave a world, saved or not, equal to a plain model of it. */
@Tag("contract")
class ModelTest {
  @TempDir Path saves;

  private World open(Random random, boolean hasTerrain) {
    return open(random, hasTerrain, WorldOptions.defaults().withQueueBytes(512 << 10), () -> {});
  }

  private World open(Random random, boolean hasTerrain, WorldOptions base, Runnable inTerrain) {
    List<String> names = new ArrayList<>(WorldModel.NAMES);
    Collections.shuffle(names, random);
    WorldOptions options =
        base.withBlocks(names)
            .withRecordTypes(WorldModel.THINGS)
            .withCacheBytes(random.nextBoolean() ? 20_000 : 1 << 20);
    Terrain terrain =
        (dimension, x, y, z) -> {
          inTerrain.run();
          return names.indexOf(WorldModel.generated(x, y, z));
        };
    return Worlds.open(
        saves,
        hasTerrain
            ? options.withTerrain(random.nextBoolean() ? terrain : Terrain.ofChunks(terrain::fill))
            : options);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4})
  @Tag("slow")
  void onePlayer_matchesTheModelAcrossReopenings(long seed) {
    Random random = new Random(seed);
    RandomPlayer player = new RandomPlayer(seed, -1, seed % 2 == 0);
    for (int run = 0; run < 4; run++) {
      try (World world = open(random, player.model.hasTerrain)) {
        player.checkLists(world);
        for (int round = 0; round < 12; round++) {
          Runnable resume = random.nextBoolean() ? Worlds.stall(world) : () -> {};
          try {
            for (int i = 0; i < 10; i++) {
              player.change(world);
              player.maybeSavePoint(world);
              player.check(world);
            }
            player.checkLists(world);
          } finally {
            resume.run();
          }
          player.maybeReturn(world);
          world.flush();
        }
        Worlds.assertConsistent(world);
      }
    }
    assertJournalReplays();
  }

  @Test
  void severalThreads_eachMatchTheirModel() {
    Random random = new Random(5);
    List<RandomPlayer> players =
        IntStream.range(0, 4).mapToObj(i -> new RandomPlayer(50 + i, i, true)).toList();
    for (int run = 0; run < 2; run++) {
      try (World world = open(random, true)) {
        players.stream()
            .map(
                player ->
                    world.readAsync(
                        same -> {
                          for (int i = 0; i < 200; i++) {
                            player.change(world);
                            player.check(world);
                            if (i % 7 == 0) {
                              world.flush();
                            }
                          }
                          return true;
                        }))
            .toList()
            .forEach(CompletableFuture::join);
        Worlds.assertConsistent(world);
      }
    }
    assertJournalReplays();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {6, 7})
  @Tag("slow")
  void hostileCallbacksInterruptsAndExits_loseNothing(long seed) {
    Random random = new Random(seed);
    RandomPlayer player = new RandomPlayer(seed, -1, true);
    player.terrainFails = true;
    for (int run = 0; run < 4; run++) {
      try (HostileGame game = new HostileGame(random)) {
        World world = open(random, true, game.options(), game::misbehave);
        for (int round = 0; round < 6; round++) {
          game.play(
              world,
              () -> {
                player.check(world);
                player.change(world);
              });
        }
        game.exit(world);
      }
    }
    try (World world = open(random, true)) {
      IntStream.range(0, 30).forEach(unused -> player.check(world));
      Worlds.assertConsistent(world);
    }
    assertJournalReplays();
  }

  /** The journal alone, with other block ids and other batches, must give the same world. */
  private void assertJournalReplays() {
    try (World source = Worlds.saves(saves).openReadOnly("w");
        World target =
            Worlds.saves(saves)
                .create(
                    "replayed",
                    Worlds.SPEC,
                    WorldOptions.defaults().withBlocks(List.of("other", "glass")));
        StorageReader db = Inside.of(source).reader().begin()) {
      JournalReader journal = new JournalReader(Map.of());
      Replay replay = Inside.of(target).owner().replay(journal::blockName);
      Mark middle = null;
      for (Mark mark = Mark.START; mark.revision() < db.revision(); ) {
        for (Entry entry : journal.after(db, mark, db.revision())) {
          replay.commit(entry, replay.translate(entry));
          mark = entry.mark();
          middle = mark.revision() == db.revision() / 2 ? mark : middle;
        }
      }
      Worlds.assertConsistent(target);
      assertThat(Inside.of(target).reader().head().mark()).isEqualTo(db.head().mark());
      assertThat(journal.markAt(db, db.revision() / 2)).isEqualTo(middle);
      assertThat(journal.markAt(db, db.revision())).isEqualTo(db.head().mark());
    }
  }
}
