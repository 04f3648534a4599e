package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads see the newest write, wherever that is on its way to the disk. */
class FreshReadsTest {
  private static final Box CHUNK = Box.of(0, 0, 0, 15, 15, 15);

  @TempDir Path saves;

  @Test
  void aChange_seesEachBlockOfARowThatItSetsAndReadsInTurn() {
    RecordType<String> signs = RecordType.json("sign", 1, String.class);
    BlockPos sign = new BlockPos(0, 5, 0, 0);
    try (World world = Worlds.open(saves)) {
      int stone = world.blockId("stone");
      world.change("a").attach(signs, sign, "hello").commit();
      Change change = world.change("a");
      for (int x = 0; x < 20; x++) {
        assertThat(change.getBlock(x, 0, 0)).isEqualTo(World.NO_BLOCK);
        change.setBlock(x, 0, 0, stone);
        assertThat(change.getBlock(x, 0, 0)).as("block %d", x).isEqualTo(stone);
        assertThat(change.getAttached(signs, sign).isPresent()).isEqualTo(x < sign.x());
      }
    }
  }

  @Test
  void aView_thatTheWriterOvertakesTrustsNoOlderCachedChunk() {
    try (World world = Worlds.open(saves)) {
      Inside state = Inside.of(world);
      int gold = world.blockId("gold");
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      world.flush();
      Runnable resume = Worlds.stall(world);
      world.change("a").setBlock(0, 0, 0, gold).commit();
      // The monitor stops the writer between its commit and its update of the cache.
      synchronized (state.cache()) {
        try (View view = state.reader().view()) {
          long last = world.change("a").setBlock(1, 0, 0, gold).commit();
          resume.run();
          Worlds.eventually(() -> savedRevision(state) == last);
          view.db();
          BoxBlocks blocks = state.chunks().box(view, CHUNK);
          assertThat(blocks.revision()).isEqualTo(last);
          assertThat(blocks.getBlock(0, 0, 0)).isEqualTo(gold);
          assertThat(blocks.getBlock(1, 0, 0)).isEqualTo(gold);
        }
      }
    }
  }

  private static long savedRevision(Inside state) {
    try (StorageReader db = state.reader().begin()) {
      return db.revision();
    }
  }

  @Test
  void aReplayedChange_showsItsEditOverItsStoredChunkBeforeItIsSaved() {
    try (World source = Worlds.open(saves.resolve("source"));
        World copy = Worlds.open(saves.resolve("copy"))) {
      int[] stone = new int[4096];
      Arrays.fill(stone, source.blockId("stone"));
      source
          .change("a")
          .putChunks(CHUNK, stone, StoredChunk.Origin.GENERATED)
          .setBlock(1, 2, 3, source.blockId("gold"))
          .commit();
      source.flush();
      Runnable resume = Worlds.stall(copy);
      JournalReader journal = new JournalReader(Map.of());
      try (StorageReader db = Inside.of(source).reader().begin()) {
        Replay replay = Inside.of(copy).owner().replay(journal::blockName);
        journal
            .after(db, Mark.START, db.revision())
            .forEach(entry -> replay.commit(entry, replay.translate(entry)));
        assertThat(copy.blockName(copy.getBlock(1, 2, 3))).isEqualTo("gold");
        assertThat(copy.blockName(copy.getBlock(0, 0, 0))).isEqualTo("stone");
      } finally {
        resume.run();
      }
    }
  }
}
