package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.History.Order;
import dev.worldstore.Player;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/history.md. */
class HistoryDocsTest {
  @Test
  void aGriefIsFoundAndUndone(@TempDir Path saves) {
    WorldOptions options = WorldOptions.defaults().withHistory(Duration.ofDays(365), 10L << 30);
    try (World world = Worlds.open(saves, options)) {
      Instant longAgo = Instant.now().minus(Duration.ofDays(3));
      world.change("alice", longAgo).setBlock(10, 64, -3, world.blockId("wall")).commit();
      world.change("eve").setBlock(10, 64, -3, world.blockId("air")).commit();

      History history = world.history();
      Filter here = Filter.all().at(BlockPos.of(10, 64, -3));
      List<History.Edit> lastTen = history.edits(here, Order.NEWEST_FIRST).limit(10).toList();

      Box house = Box.of(0, 60, -10, 20, 80, 10);
      Blocks yesterday = history.readBlocks(house, Instant.now().minus(Duration.ofDays(1)));

      Filter grief = Filter.all().by("eve").since(Instant.now().minus(Duration.ofHours(2)));
      CompletableFuture<History.Rollback> done =
          world.readAsync(w -> w.history().rollback(grief, "admin"));

      assertThat(lastTen).extracting(History.Edit::actor).containsExactly("eve", "alice");
      assertThat(yesterday.getBlock(10, 64, -3)).isEqualTo(world.blockId("wall"));
      assertThat(done.join().restored()).isEqualTo(1);
      assertThat(world.getBlock(10, 64, -3)).isEqualTo(world.blockId("wall"));
    }
  }

  @Test
  void theQueriesAnswer(@TempDir Path saves) throws IOException {
    List<String> queries = SqlBlocks.of("docs/history.md");
    try (World world = Worlds.open(saves)) {
      world
          .change("alice", Instant.parse("2025-06-02T10:00:00Z"))
          .setBlock(10, 64, -3, world.blockId("wall"))
          .setBlock(99, 64, -3, world.blockId("wall"))
          .put(Player.TYPE, "alice", Player.NEW)
          .put(Player.TYPE, "bob", Player.NEW)
          .commit();

      assertThat(queries).hasSize(2);
      assertThat(Worlds.rows(world, queries.get(0))).containsExactly("alice|1");
      assertThat(Worlds.rows(world, queries.get(1)))
          .containsExactlyInAnyOrder("alice|2025-06-02T10:00:00.000Z", "bob|null");
    }
  }
}
