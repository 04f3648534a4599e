package dev.worldstore.roleplay;

import static dev.worldstore.roleplay.Shard.ACCOUNTS;
import static dev.worldstore.roleplay.Shard.ITEMS;
import static dev.worldstore.roleplay.Shard.MOBILES;
import static dev.worldstore.roleplay.Shard.POSTS;
import static dev.worldstore.roleplay.Shard.TICKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.Repository;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("contract")
@Tag("slow")
class ShardTest {
  private static final Position TOWN = Position.of(-5.5, 10, 20);

  @TempDir Path saves;
  private Shard shard;

  @BeforeEach
  void start() {
    shard = new Shard(saves);
  }

  @AfterEach
  void stop() {
    shard.close();
  }

  private void restart() {
    stop();
    start();
  }

  @Test
  void anAccountsName_isUniqueSavedOrNot() {
    String ann = shard.add(ACCOUNTS, new Shard.Account("Ann", "x"));
    for (int run = 0; run < 2; run++) {
      assertThatThrownBy(() -> shard.add(ACCOUNTS, new Shard.Account("ANN", "y")))
          .isInstanceOf(WorldStoreException.AlreadyExists.class)
          .hasMessageContaining("name=ann");
      assertThat(shard.world.repository(ACCOUNTS).find("name", "ann")).containsOnlyKeys(ann);
      restart();
    }
    Change first = shard.world.change("a").put(ACCOUNTS, "a", new Shard.Account("Bob", "x"));
    Change second = shard.world.change("b").put(ACCOUNTS, "b", new Shard.Account("Bob", "x"));
    first.commit();
    assertThatThrownBy(second::commit).isInstanceOf(WorldStoreException.Conflict.class);
    shard
        .world
        .change("a")
        .put(ACCOUNTS, ann, new Shard.Account("Anna", "x"))
        .put(ACCOUNTS, "b", new Shard.Account("Ann", "x"))
        .commit();
    assertThat(shard.world.repository(ACCOUNTS).find("name", "ann")).containsOnlyKeys("b");
  }

  @Test
  void aMobile_isInExactlyOneColumn() {
    String id = shard.add(MOBILES, new Shard.Mobile("Ann", "1", TOWN));
    restart();
    shard
        .world
        .change("a")
        .put(MOBILES, id, new Shard.Mobile("Ann", "1", Position.of(0, 10, 20)))
        .commit();
    for (int run = 0; run < 2; run++) {
      Repository<Shard.Mobile> mobiles = shard.world.repository(MOBILES);
      assertThat(mobiles.in(Box.column(-1, 1, Integer.MIN_VALUE, Integer.MAX_VALUE))).isEmpty();
      assertThat(mobiles.in(Box.column(0, 1, Integer.MIN_VALUE, Integer.MAX_VALUE)))
          .containsOnlyKeys(id);
      assertThat(mobiles.in(Box.of(-9_000_000, 0, 0, 9_000_000, 99, 99))).containsOnlyKeys(id);
      restart();
    }
  }

  @Test
  void corpses_goAtTheNextStartWithAllThatTheyHold() {
    String orc = shard.add(MOBILES, new Shard.Mobile("Orc", null, TOWN));
    RecordKey pack = shard.give("backpack", MOBILES.key(orc));
    shard.give("gem", shard.give("pouch", pack));
    RecordKey coin = shard.give("coin", shard.drop("chest", TOWN));
    RecordKey corpse = shard.kill(orc);
    assertThat(shard.world.children(corpse)).containsExactly(pack);
    restart();
    assertThat(shard.world.repository(ITEMS).scan(null, 10).values())
        .extracting(Shard.Item::kind)
        .containsExactlyInAnyOrder("chest", "coin");
    assertThat(shard.world.get(ITEMS, coin.id())).isPresent();
  }

  @Test
  void postsAndTickets_surviveARunThatDoesNotKnowThem() {
    String topic = shard.add(POSTS, new Shard.Post("trade", "Selling", null));
    String reply = shard.add(POSTS, new Shard.Post("trade", "How much?", topic));
    shard.add(POSTS, new Shard.Post("news", "Welcome", null));
    String stuck = shard.add(TICKETS, new Shard.Ticket("1", "Stuck", true));
    shard.add(TICKETS, new Shard.Ticket("1", "Solved", false));
    stop();
    try (World tool = Worlds.open(saves)) {
      tool.change("tool").setBlock(0, 0, 0, tool.blockId("stone")).commit();
    }
    start();
    assertThat(shard.world.repository(POSTS).find("board", "trade")).containsOnlyKeys(topic, reply);
    assertThat(shard.world.repository(POSTS).childrenOf(POSTS.key(topic))).containsOnlyKeys(reply);
    assertThat(shard.world.repository(TICKETS).find("queue", "open")).containsOnlyKeys(stuck);
  }

  @Test
  void aTreeTenThousandDeep_refusesACycleAndIsDeletedWhole() {
    RecordKey top = shard.drop("bag", TOWN);
    RecordKey bottom = top;
    for (int depth = 1; depth < 10_000; depth++) {
      bottom = shard.give("bag", bottom);
    }
    RecordKey deepest = bottom;
    restart();
    assertThatThrownBy(() -> shard.move(top, deepest))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContaining("cycle");
    assertThatThrownBy(() -> shard.move(top, top)).hasMessageContaining("cycle");
    Change change = shard.world.change("a");
    assertThat(change.deleteTree(top)).isEqualTo(10_000);
    change.commit();
    restart();
    assertThat(shard.world.repository(ITEMS).count()).isZero();
  }

  @ParameterizedTest(name = "{0} deep")
  @ValueSource(ints = {0, 1, 6})
  void twoThreadsWithAColdCache_cannotMakeACycle(int depth) {
    List<RecordKey> tops = List.of(shard.drop("bag", TOWN), shard.drop("bag", TOWN));
    List<RecordKey> bottoms = new ArrayList<>(tops);
    for (int i = 0; i < depth; i++) {
      bottoms.replaceAll(bag -> shard.give("bag", bag));
    }
    restart();
    List<Change> moves =
        IntStream.range(0, 2)
            .mapToObj(
                i -> shard.world.readAsync(world -> shard.move(tops.get(i), bottoms.get(1 - i))))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    Stream<Boolean> committed =
        moves.stream()
            .map(
                move ->
                    shard
                        .world
                        .readAsync(world -> move.commit())
                        .handle((revision, failure) -> failure == null))
            .toList()
            .stream()
            .map(CompletableFuture::join);
    assertThat(committed).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void noItemIsLeftInsideSomethingThatIsGone() {
    RecordKey chest = shard.drop("chest", TOWN);
    RecordKey coin = shard.drop("coin", TOWN);
    Change stow = shard.move(coin, chest);
    Change burn = shard.world.change("a");
    burn.deleteTree(chest);
    burn.commit();
    assertThatThrownBy(stow::commit).isInstanceOf(WorldStoreException.Conflict.class);
    assertThatThrownBy(() -> shard.move(coin, chest).commit())
        .hasMessageContaining("does not exist");

    RecordKey box = shard.drop("box", TOWN);
    Change burnBox = shard.world.change("a");
    burnBox.deleteTree(box);
    Change stowInBox = shard.move(coin, box);
    shard
        .world
        .change("a")
        .put(ITEMS, box.id(), new Shard.Item("painted box", TOWN, null))
        .commit();
    stowInBox.commit();
    assertThatThrownBy(burnBox::commit).isInstanceOf(WorldStoreException.Conflict.class);
  }
}
