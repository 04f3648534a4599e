package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.History.RollbackOption;
import dev.worldstore.Player;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordHistory.Move;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/items.md. */
class ItemsPageTest {
  record Stack(String name, int amount) {}

  record Crate(List<Stack> stacks) {}

  static final RecordType<Crate> CRATES =
      RecordType.json("crate", 1, Crate.class).withStacks("stacks", "name", "amount");

  @Test
  void aTheftIsFoundAndUndone(@TempDir Path saves) throws IOException {
    Instant weekAgo = Instant.now().minus(Duration.ofDays(7));
    Instant anHourAgo = Instant.now().minus(Duration.ofHours(1));
    BlockPos at = BlockPos.of(10, 64, -3);
    Player rich = Player.NEW.withItem(0, Player.Item.of("diamond", 40));
    try (World world = Worlds.open(saves)) {
      world
          .change("alice", weekAgo)
          .attach(CRATES, at, new Crate(List.of(new Stack("diamond", 40))))
          .put(Player.TYPE, "alice", rich)
          .commit();
      world
          .change("eve")
          .attach(CRATES, at, new Crate(List.of()))
          .put(Player.TYPE, "eve", rich)
          .commit();
      world.change("lava").put(Player.TYPE, "alice", Player.NEW).commit();
      assertThat(SqlBlocks.of("docs/items.md"))
          .hasSize(3)
          .allSatisfy(
              sql ->
                  assertThat(Worlds.rows(world, sql)).singleElement().asString().endsWith("|40"));
      assertThat(
              Worlds.rows(
                  world, "EXPLAIN QUERY PLAN SELECT * FROM item_stacks WHERE item = 'diamond'"))
          .anyMatch(step -> step.contains("SEARCH record_items"))
          .noneMatch(step -> step.contains("SCAN record_items"));

      RecordHistory records = world.history().records();
      List<Move> inCrate = records.moves(CRATES.key("@0:10,64,-3"), Filter.all()).toList();
      List<Move> byEve = records.moves(Filter.all().by("eve").since(weekAgo)).toList();
      Map<RecordKey, Long> diamonds = records.holders("diamond");

      History.Rollback done =
          world.history().rollback(Filter.all().by("eve"), "admin", RollbackOption.ITEMS);

      long before = world.history().revisionAt(anHourAgo);
      Optional<RawRecord> then = records.read(Player.TYPE.key("alice"), before);
      records.restore(Player.TYPE.key("alice"), before, "admin");

      assertThat(inCrate).extracting(Move::actor).containsExactly("alice", "eve");
      assertThat(byEve).extracting(Move::delta).containsExactly(-40L, 40L);
      assertThat(diamonds).isEqualTo(Map.of(Player.TYPE.key("eve"), 40L));
      assertThat(done.itemsReturned()).isEqualTo(40);
      assertThat(then.orElseThrow().json()).contains("diamond");
      assertThat(world.repository(Player.TYPE).get("alice")).contains(rich);
    }
  }
}
