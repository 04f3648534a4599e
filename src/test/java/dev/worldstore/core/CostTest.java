package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Area;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.engine.queue.Pending;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is counted, not timed: it must not grow with what has nothing to do with it. */
class CostTest {
  record Rank(int place) {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void shiftingARowOfUniqueKeys_takesAFewPutsAMark(boolean shuffled) {
    AtomicInteger keysAsked = new AtomicInteger();
    RecordType<Rank> ranks =
        RecordType.json("rank", 1, Rank.class)
            .withUniqueIndex(
                "place",
                rank -> {
                  keysAsked.incrementAndGet();
                  return "" + rank.place();
                });
    List<Integer> places = new ArrayList<>(IntStream.range(0, 200).boxed().toList());
    if (shuffled) {
      Collections.shuffle(places, new Random(1));
    }
    try (World world = Worlds.open(folder)) {
      Change first = world.change("a");
      places.forEach(place -> first.put(ranks, "p" + place, new Rank(place)));
      first.commit();
      DirtySet<Rank> dirty = world.dirtySet(ranks);
      places.forEach(place -> dirty.markChanged("p" + place, () -> new Rank(place + 1)));
      keysAsked.set(0);

      Change shift = world.change("a");
      assertThat(dirty.drainInto(shift)).isEqualTo(200);
      shift.commit();

      assertThat(keysAsked).hasValueLessThanOrEqualTo(3 * 200);
      assertThat(world.repository(ranks).find("place", "200")).containsOnlyKeys("p199");
    }
  }

  @Test
  void aChunkThatIsReadAndEditedBlockByBlock_isGeneratedOnce() {
    AtomicInteger generated = new AtomicInteger();
    Terrain stone =
        Terrain.ofChunks(
            (chunk, blocks) -> {
              generated.incrementAndGet();
              Arrays.fill(blocks, 1);
            });
    try (World world =
        Worlds.open(
            folder,
            WorldOptions.defaults().withBlocks(List.of("air", "stone")).withTerrain(stone))) {
      Area area = world.readArea(ChunkPos.of(0, 0, 0).box());
      for (int x = 0; x < 16; x++) {
        assertThat(area.getBlock(x, 0, 0)).isEqualTo(1);
        assertThat(world.getBlock(x, 1, 0)).isEqualTo(1);
        world.change("a").setBlock(x, 2, 0, 0).commit();
        world.flush();
      }
      assertThat(generated).hasValue(1);
    }
  }

  @Test
  void aReadOfAColumnOrAPage_looksOnlyAtItsOwnUnsavedRecords() {
    RecordType<Rank> placed =
        RecordType.json("rank", 1, Rank.class)
            .withPosition(rank -> Position.of(rank.place(), 0, 0));
    try (World world = Worlds.open(folder)) {
      Runnable resume = Worlds.stall(world);
      Change change = world.change("a");
      IntStream.range(0, 1000).forEach(x -> change.put(placed, "r" + x, new Rank(x)));
      change.commit();
      Pending unsaved = Inside.of(world).queue().pending();
      resume.run();

      assertThat(unsaved.candidates(RecordQuery.inBox(null, Box.column(1, 0, 0, 15)))).hasSize(16);
      assertThat(unsaved.candidates(RecordQuery.page("rank", null, 10))).hasSize(10);
    }
  }
}
