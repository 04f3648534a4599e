package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RecordsTest {
  record Purse(int coins) {}

  record Unreadable(Runnable task) {}

  private static final RecordType<Purse> PURSES = RecordType.json("purse", 1, Purse.class);
  private static final RecordType<byte[]> NBT = RecordType.bytes("nbt", 1);
  private static final BlockPos CHEST = BlockPos.of(1, 2, 3);

  @TempDir Path saves;
  private World world;

  @BeforeEach
  void open() {
    world = Worlds.open(saves);
  }

  @AfterEach
  void close() {
    try (World closing = world) {
      Worlds.assertConsistent(closing);
    }
  }

  private void reopen() {
    close();
    open();
  }

  @Test
  void twoBuyers_cannotBothTakeOneItem() {
    world.change("shop").put(PURSES, "item", new Purse(1)).commit();
    Change first = world.change("a");
    Change second = world.change("b");
    for (Change buyer : List.of(first, second)) {
      assertThat(buyer.get(PURSES, "item")).isPresent();
      buyer.delete(PURSES, "item");
      assertThat(buyer.get(PURSES, "item")).isEmpty();
    }
    world.change("c").put(PURSES, "unrelated", new Purse(1)).commit();
    first.put(PURSES, "a", new Purse(1)).commit();
    assertThatThrownBy(() -> second.put(PURSES, "b", new Purse(1)).commit())
        .isInstanceOf(WorldStoreException.Conflict.class)
        .hasMessageContaining("purse 'item'");
    assertThat(world.repository(PURSES).scan(null, 10)).containsOnlyKeys("a", "unrelated");
  }

  @Test
  void readsOfBlocksPropertiesAndAbsence_arePreconditionsToo() {
    int stone = world.blockId("stone");
    Map<Consumer<Change>, Consumer<Change>> writeByRead =
        Map.of(
            change -> change.getBlock(5, 5, 5),
                change -> change.fill(Box.of(0, 5, 5, 9, 5, 5), stone),
            change -> change.get(Property.GAME_MODE),
                change -> change.set(Property.GAME_MODE, "hard"),
            change -> change.get(PURSES, "nobody"),
                change -> change.put(PURSES, "nobody", new Purse(0)),
            change -> change.getAttached(PURSES, CHEST), change -> change.setBlock(1, 2, 3, stone));
    world.change("a").attach(PURSES, CHEST, new Purse(3)).commit();
    writeByRead.forEach(
        (read, write) -> {
          Change safe = world.change("a");
          Change overtaken = world.change("a");
          read.accept(safe);
          read.accept(overtaken);
          world.change("b").setBlock(5, 5, 6, stone).set(Property.DIFFICULTY, "easy").commit();
          safe.commit();
          Change other = world.change("b");
          write.accept(other);
          other.commit();
          assertThatThrownBy(overtaken::commit).isInstanceOf(WorldStoreException.Conflict.class);
        });
  }

  @Test
  void concurrentIncrements_areAllKept() {
    IntStream.range(0, 4)
        .mapToObj(
            thread ->
                world.readAsync(
                    same -> {
                      for (int done = 0; done < 300; ) {
                        Change change = world.change("a");
                        int coins = change.get(PURSES, "pot").map(Purse::coins).orElse(0);
                        try {
                          change.put(PURSES, "pot", new Purse(coins + 1)).commit();
                          done++;
                        } catch (WorldStoreException.Conflict e) {
                          world.flush();
                        }
                      }
                      return true;
                    }))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(world.get(PURSES, "pot")).contains(new Purse(1200));
  }

  @Test
  void anAttachedRecord_goesWithItsBlockUnlessKeptOrPutAgain() {
    int furnace = world.blockId("furnace");
    byte[] nbt = {0, 1, -1};
    world.change("a").attach(NBT, CHEST, nbt).setBlock(1, 2, 3, furnace).commit();
    nbt[0] = 9;
    reopen();
    world
        .change("a")
        .setBlock(1, 2, 3, world.blockId("lit_furnace"))
        .keepAttached(Box.of(CHEST))
        .commit();
    assertThat(world.repository(NBT).attachedTo(CHEST).orElseThrow()).containsExactly(0, 1, -1);
    reopen();
    Change breaking = world.change("a").removeEdit(1, 2, 3);
    assertThat(breaking.getAttached(NBT, CHEST)).isEmpty();
    assertThat(world.repository(NBT).count()).isEqualTo(1);
    breaking.commit();
    assertThat(world.repository(NBT).count()).isZero();
    assertThat(Worlds.rows(world, "SELECT * FROM records")).isEmpty();
  }

  @Test
  void aBadValue_failsInTheCallerAndPoisonsNothing() {
    Change change = world.change("a").put(PURSES, "good", new Purse(1));
    RecordType<Purse> nowhere =
        RecordType.json("nowhere", 1, Purse.class)
            .withPosition(purse -> Position.of(Double.NaN, 0, 0));
    assertThatThrownBy(() -> change.put(nowhere, "x", new Purse(1)))
        .hasMessageContaining("nowhere 'x'")
        .hasMessageContaining("not finite");
    assertThatThrownBy(
            () ->
                change.put(
                    RecordType.json("odd", 1, Unreadable.class), "x", new Unreadable(() -> {})))
        .isInstanceOf(WorldStoreException.Invalid.class);
    assertThatThrownBy(() -> change.put(NBT, "x", new byte[(4 << 20) + 1]))
        .isInstanceOf(WorldStoreException.LimitExceeded.class);
    for (String id : List.of("", "a\0b", "half" + (char) 0xd800, "x".repeat(256))) {
      assertThatThrownBy(() -> change.put(PURSES, id, new Purse(1)))
          .isInstanceOf(WorldStoreException.Invalid.class);
    }
    change.put(NBT, "empty", new byte[0]).put(NBT, "largest", new byte[4 << 20]).commit();
    reopen();
    assertThat(world.rawRecords(null, 10))
        .extracting(record -> record.bytes().length)
        .containsExactly(0, 4 << 20, 11);
  }

  @Test
  void ids_areInTheSameOrderSavedOrNot() {
    List<String> ids =
        List.of(
            "'; DROP TABLE x",
            "A",
            "a",
            "é",
            String.valueOf((char) 0xfffd),
            Character.toString(0x1f600));
    Runnable resume = Worlds.stall(world);
    ids.forEach(id -> world.change("a").put(PURSES, id, new Purse(0)).commit());
    Set<String> unsaved = world.repository(PURSES).scan(null, 10).keySet();
    resume.run();
    world.flush();
    assertThat(unsaved).containsExactlyElementsOf(ids);
    assertThat(world.repository(PURSES).scan("é", 1)).containsOnlyKeys(ids.get(4));
  }

  @Test
  void aName_isRegisteredOnce() {
    assertThatThrownBy(
            () -> WorldOptions.defaults().withRecordTypes(PURSES).withRecordTypes(PURSES))
        .hasMessageContaining("twice");
    world.repository(PURSES);
    assertThatThrownBy(() -> world.repository(RecordType.json("purse", 1, String.class)))
        .hasMessageContaining("twice");
    assertThatThrownBy(() -> RecordType.json("a b", 1, Purse.class))
        .isInstanceOf(WorldStoreException.Invalid.class);
  }

  @Test
  void anIndexAddedLater_findsTheEarlierRecords() {
    RecordType<Purse> indexed =
        PURSES.withIndex("parity", purse -> purse.coins() % 2 == 0 ? "even" : null);
    for (int i = 0; i < 200; i++) {
      world.change("a").put(PURSES, "p" + i, new Purse(i)).commit();
    }
    String hash = world.contentHash();
    reopen();
    assertThat(world.repository(indexed).find("parity", "even")).hasSize(100);
    assertThat(world.repository(indexed).find("parity", "even", "p96", 5)).containsOnlyKeys("p98");
    assertThat(world.contentHash()).isEqualTo(hash);
    reopen();
    world.change("a").put(PURSES, "unindexed", new Purse(0)).commit();
    reopen();
    assertThat(world.repository(indexed).find("parity", "even")).hasSize(101);
    reopen();
    assertThatThrownBy(
            () -> world.repository(PURSES.withUniqueIndex("coins", purse -> "" + purse.coins())))
        .isInstanceOf(WorldStoreException.AlreadyExists.class)
        .hasMessageContaining("coins=0");
  }

  @Test
  void anIndexAddedWithoutAuthority_isBuiltOnceThatIsBack() {
    RecordType<Purse> indexed = PURSES.withIndex("coins", purse -> "" + purse.coins());
    world.change("a").put(PURSES, "old", new Purse(1)).commit();
    reopen();
    world.yieldAuthority();
    var purses = world.repository(indexed);
    assertThatThrownBy(() -> purses.find("coins", "1"))
        .isInstanceOf(WorldStoreException.ReadOnly.class);
    world.takeAuthority();
    world.change("a").put(indexed, "new", new Purse(1)).commit();
    assertThat(purses.find("coins", "1")).containsOnlyKeys("old", "new");
  }

  @Test
  void twoRecords_swapAUniqueKeyByWayOfNone() {
    RecordType<Purse> unique =
        PURSES.withUniqueIndex("coins", purse -> purse.coins() == 0 ? null : "" + purse.coins());
    world.change("a").put(unique, "a", new Purse(1)).put(unique, "b", new Purse(2)).commit();
    world
        .change("a")
        .put(unique, "a", new Purse(0))
        .put(unique, "b", new Purse(1))
        .put(unique, "a", new Purse(2))
        .commit();
    assertThat(world.repository(unique).find("coins", "1")).containsOnlyKeys("b");
    assertThat(world.repository(unique).find("coins", "2")).containsOnlyKeys("a");
  }

  @Test
  void detaching_deletesOnlyThatBlocksRecord() {
    BlockPos first = BlockPos.of(1, 2, 3);
    BlockPos second = BlockPos.of(1, 2, 4);
    world
        .change("a")
        .attach(PURSES, first, new Purse(1))
        .attach(PURSES, second, new Purse(2))
        .commit();
    world.change("a").detach(PURSES, first).commit();
    reopen();
    assertThat(world.rawRecords(null, 9)).extracting(RawRecord::attachedTo).containsExactly(second);
  }

  @Test
  void newIds_neverComeAgain() {
    long first = world.newId();
    world.change("a").put(PURSES, "" + first, new Purse(0)).delete(PURSES, "" + first).commit();
    long unused = world.newId();
    reopen();
    assertThat(List.of(first, unused, world.newId())).isSorted().doesNotHaveDuplicates();
  }
}
