package dev.worldstore.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RecordUpgradeTest {
  record Gold(int gold) {}

  record Purse(long coins, String currency) {}

  private static final RecordType<Gold> V1 = RecordType.json("purse", 1, Gold.class);
  private static final RecordType<Purse> V3 = RecordType.json("purse", 3, Purse.class);
  private static final RecordType<Purse> WITH_STEPS =
      V3.withUpgrade(1, json -> json.put("coins", 100 / (Long) json.remove("gold")))
          .withUpgrade(2, json -> json.put("currency", "crown"));

  @TempDir Path saves;

  private void save(Consumer<Change> writes) {
    try (World world = Worlds.open(saves)) {
      Change change = world.change("test");
      writes.accept(change);
      change.commit();
    }
  }

  private static List<String> stored(World world) {
    return Worlds.rows(world, "SELECT id, version, data FROM records ORDER BY id");
  }

  @Test
  void stepsRunInOrderOnReadAndWriteNothing() {
    save(change -> change.put(V1, "a", new Gold(4)));
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(WITH_STEPS, "a")).contains(new Purse(25, "crown"));
      assertThat(world.change("x").get(WITH_STEPS, "a")).contains(new Purse(25, "crown"));
      assertThat(stored(world)).containsExactly("a|1|{\"gold\":4}");
    }
  }

  @Test
  void allAtOnceUpgradesWhatItCanAndNamesTheRest() {
    BlockPos block = BlockPos.of(1, 2, 3);
    save(
        change -> {
          change.put(V1, "bad", new Gold(0)).attach(V1, block, new Gold(50));
          for (int i = 0; i < 150; i++) {
            change.put(V1, "p" + i, new Gold(4));
          }
        });
    try (World world = Worlds.open(saves)) {
      assertThatThrownBy(() -> world.upgradeRecords(WITH_STEPS))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("151 records", "1 stay", "purse 'bad'", "1 to 2", "/ by zero");
      assertThat(stored(world))
          .contains("bad|1|{\"gold\":0}", "p99|3|{\"coins\":25,\"currency\":\"crown\"}")
          .filteredOn(row -> row.contains("|3|"))
          .hasSize(151);
      assertThat(world.repository(WITH_STEPS).attachedIn(block.chunk().box()))
          .containsExactly(Map.entry(block, new Purse(2, "crown")));

      long revision = world.change("x").delete(WITH_STEPS, "bad").commit();
      assertThat(world.upgradeRecords(WITH_STEPS)).isZero();
      assertThat(world.revision()).isEqualTo(revision);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void aMissingStepIsNamed() {
    save(change -> change.put(V1, "a", new Gold(4)));
    try (World world = Worlds.open(saves)) {
      assertThatThrownBy(() -> world.get(V3.withUpgrade(1, json -> {}), "a"))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("purse 'a'", "no upgrade step from version 2 to 3");
    }
  }

  @Test
  void aNewerRecordIsNeitherReadNorReplacedUnlessDeleted() {
    save(change -> change.put(V3, "a", new Purse(1, "crown")));
    try (World world = Worlds.open(saves)) {
      assertThatThrownBy(() -> world.get(V1, "a"))
          .hasMessageContainingAll("purse 'a'", "version is 3", "newer");
      assertThatThrownBy(() -> world.change("x").put(V1, "a", new Gold(1)))
          .isInstanceOf(WorldStoreException.Invalid.class)
          .hasMessageContainingAll("purse 'a'", "cannot be replaced");
      world.change("x").put(V1, "b", new Gold(2)).commit();
      assertThat(stored(world))
          .containsExactly("a|3|{\"coins\":1,\"currency\":\"crown\"}", "b|1|{\"gold\":2}");

      world.change("x").delete(V1, "a").put(V1, "a", new Gold(1)).commit();
      assertThat(world.get(V1, "a")).contains(new Gold(1));
    }
  }

  record Numbers(long big, BigInteger huge, BigDecimal fine, double zero, float small) {}

  @Test
  void numbersPassThroughAStepExactly() {
    var value =
        new Numbers(
            Long.MAX_VALUE,
            BigInteger.TEN.pow(30),
            new BigDecimal("0.12345678901234567890120"),
            -0.0,
            Float.MIN_VALUE);
    save(change -> change.put(RecordType.json("n", 1, Numbers.class), "a", value));
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(RecordType.json("n", 2, Numbers.class).withUpgrade(1, json -> {}), "a"))
          .contains(value);
    }
  }

  @Test
  void aByteStepWorksOnACopyAndCanMoveATypeToJson() {
    save(change -> change.put(RecordType.bytes("purse", 1), "a", new byte[] {7}));
    RecordType<Gold> type =
        RecordType.json("purse", 2, Gold.class)
            .withByteUpgrade(1, bytes -> ("{\"gold\":" + ++bytes[0] + "}").getBytes(UTF_8));
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(type, "a")).contains(new Gold(8));
      assertThat(world.upgradeRecords(type)).isOne();
      assertThat(stored(world)).containsExactly("a|2|{\"gold\":8}");
    }
  }

  record OldBag(List<Gold> list, Map<String, Gold> map) {}

  record Coin(int gold, int purity) {}

  record Bag(List<Coin> list, Map<String, Coin> map, String owner) {}

  @Test
  void defaultsFillOnlyWhatIsAbsent() {
    var old = new OldBag(List.of(new Gold(0)), Map.of("k", new Gold(2)));
    save(change -> change.put(RecordType.json("bag", 1, OldBag.class), "a", old));
    RecordType<Bag> type =
        RecordType.json("bag", 1, Bag.class)
            .withDefault("owner", "nobody")
            .withDefault("list.gold", 5)
            .withDefault("list.purity", 9)
            .withDefault("map.*.purity", 8);
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(type, "a"))
          .contains(new Bag(List.of(new Coin(0, 9)), Map.of("k", new Coin(2, 8)), "nobody"));
    }
  }

  @Test
  void aGameUpgradesItsOwnFieldsOfPlayers() {
    save(change -> change.put(Player.TYPE, "a", Player.NEW));
    RecordType<Player> type =
        Player.type(PlayerRules.DEFAULT, 2)
            .withUpgrade(1, json -> json.put("fields", Map.of("class", "bard")));
    try (World world = Worlds.open(saves)) {
      assertThat(world.get(type, "a")).contains(Player.NEW.withField("class", "bard"));
    }
  }

  @Test
  void badDeclarationsAreRefused() {
    assertThatThrownBy(() -> V3.withUpgrade(3, json -> {})).hasMessageContaining("no step from");
    assertThatThrownBy(() -> WITH_STEPS.withUpgrade(2, json -> {}))
        .hasMessageContaining("two steps");
    assertThatThrownBy(() -> V3.withDefault("a..b", 1)).hasMessageContaining("names no field");
    assertThatThrownBy(() -> RecordType.bytes("b", 1).withDefault("a", 1))
        .hasMessageContaining("not saved as JSON");
  }
}
