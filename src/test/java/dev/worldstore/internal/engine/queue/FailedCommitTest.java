package dev.worldstore.internal.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailedCommitTest {
  private static final RecordType<Integer> COINS = RecordType.json("coins", 1, Integer.class);

  /** Index keys that stand in for an allocation late in a commit. */
  private static final class Exhausting extends AbstractList<String> {
    boolean armed;

    @Override
    public String get(int index) {
      throw new IndexOutOfBoundsException(index);
    }

    @Override
    public int size() {
      if (armed) {
        throw new OutOfMemoryError("in a commit");
      }
      return 0;
    }
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true", "false, true"})
  void aCommitThatRunsOutOfMemory_leavesNothingOfItself(
      boolean beginsBatch, boolean inAGroup, @TempDir Path saves) {
    try (World world = Worlds.open(saves)) {
      int stone = world.blockId("stone");
      Runnable resume = Worlds.stall(world);
      world.change("a").setBlock(0, 0, 0, stone).put(COINS, "a", 1).commit();
      if (beginsBatch) {
        resume.run();
        world.flush();
      }
      try {
        WriteQueue queue = Inside.of(world).queue();
        Mutation doomed = doomed(Inside.of(world).blocks().storedId("gold"));
        assertThatThrownBy(
                () -> {
                  if (inAGroup) {
                    queue.commitTogether(
                        List.of(new Part(sound(), 0, "b"), new Part(doomed, 0, "a")));
                  } else {
                    queue.commit(doomed, null, 0, "a", true);
                  }
                })
            .isInstanceOf(OutOfMemoryError.class);
        assertThat(world.get(Property.GAME_MODE)).isEmpty();
        assertThat(queue.pending().batches()).hasSize(beginsBatch ? 0 : 1);
        assertThat(world.change("a").setBlock(17, 0, 0, stone).commit()).isEqualTo(2);
        assertThat(world.getBlock(0, 0, 0)).isEqualTo(stone);
      } finally {
        resume.run();
      }
      assertThat(Worlds.rows(world, "SELECT x, block FROM block_edits ORDER BY x"))
          .containsExactly("0|stone", "17|stone");
      assertThat(Worlds.rows(world, "SELECT id, data FROM records")).containsExactly("a|1");
      assertThat(Worlds.rows(world, "SELECT key FROM world_info")).doesNotContain("game_mode");
      Worlds.assertConsistent(world);
    }
  }

  private static Mutation sound() {
    Mutation mutation = new Mutation(false);
    mutation.blocks().set(0, 0, 0, 0, 0);
    mutation.write(COINS.key("c"), record(COINS.key("c")));
    mutation.add(new Effect.Meta(Property.GAME_MODE.key(), "creative"));
    return mutation;
  }

  private static Mutation doomed(int block) {
    Mutation mutation = new Mutation(false);
    for (int x = 0; x < 5000; x += 2) {
      mutation.blocks().set(0, x, 0, 0, block);
    }
    mutation.write(COINS.key("a"), null);
    Exhausting keys = new Exhausting();
    // A small record would be packed at once, and its keys not looked at again.
    var links = new StoredRecord.Links(null, false, null, keys);
    mutation.write(
        COINS.key("b"), new StoredRecord(COINS.key("b"), 1, false, new byte[5000], links, 0));
    keys.armed = true;
    return mutation;
  }

  private static StoredRecord record(RecordKey key) {
    var links = new StoredRecord.Links(null, false, null, List.of());
    return new StoredRecord(key, 1, true, new byte[] {'2'}, links, 0);
  }
}
