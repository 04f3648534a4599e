package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Batch;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class CommitTogetherTest {
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);
  private static final WorldOptions SMALL = WorldOptions.defaults().withQueueBytes(64 << 10);

  @TempDir Path saves;

  @Test
  void eachChangeGetsARevisionInOrder() {
    try (World world = Worlds.open(saves)) {
      Change first = world.change("alice").setBlock(0, 0, 0, world.blockId("stone"));
      Change second = world.change("bob").setBlock(0, 0, 0, world.blockId("dirt"));

      assertThat(world.tryCommitTogether(List.of(first, world.change("idle"), second))).hasValue(2);
      assertThat(world.tryCommitTogether(List.of())).hasValue(2);
      assertThat(world.blockName(world.getBlock(0, 0, 0))).isEqualTo("dirt");
      assertThatThrownBy(second::commit).isInstanceOf(IllegalStateException.class);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void noBatchEndsInsideAGroupAndAFullQueueTakesNoneOfIt() {
    try (World world = Worlds.open(saves, SMALL)) {
      Runnable resume = Worlds.stall(world);
      List<Change> group;
      List<Batch> batches;
      try {
        do {
          group = blobs(world, 7, 1500);
        } while (world.tryCommitTogether(group).isPresent());
        batches = new ArrayList<>(Inside.of(world).queue().pending().batches());
      } finally {
        resume.run();
      }

      assertThat(batches).hasSizeGreaterThan(1).allMatch(batch -> batch.lastRevision() % 7 == 0);
      long before = world.revision();
      world.flush();
      assertThat(world.tryCommitTogether(group)).hasValue(before + 7);
    }
  }

  @Test
  void aGroupThatBreaksARuleCommitsNothing() {
    try (World world = Worlds.open(saves, SMALL);
        World other = Worlds.open(saves.resolve("other"))) {
      Change blind = world.change("alice").setBlock(0, 0, 0, world.blockId("stone"));
      Change reader = world.change("bob");
      assertThat(reader.get(BLOBS, "a")).isEmpty();

      for (Change bad : List.of(reader, blind, other.change("carol"))) {
        assertThatThrownBy(() -> world.tryCommitTogether(List.of(blind, bad)))
            .isInstanceOf(WorldStoreException.Invalid.class);
      }
      assertThatThrownBy(() -> world.tryCommitTogether(blobs(world, 3, 8000)))
          .isInstanceOf(WorldStoreException.LimitExceeded.class);
      world.yieldAuthority();
      assertThatThrownBy(() -> world.tryCommitTogether(List.of(blind)))
          .isInstanceOf(WorldStoreException.ReadOnly.class);
      assertThat(world.revision()).isZero();
    }
  }

  private static List<Change> blobs(World world, int count, int bytes) {
    return IntStream.range(0, count)
        .mapToObj(i -> world.change("actor" + i).put(BLOBS, "" + world.newId(), new byte[bytes]))
        .toList();
  }
}
