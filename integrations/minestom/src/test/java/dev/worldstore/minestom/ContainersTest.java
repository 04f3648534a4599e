package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.History.RollbackOption;
import dev.worldstore.importer.NbtRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.inventory.TransactionOption;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.network.packet.client.play.ClientClickWindowPacket;
import org.junit.jupiter.api.Test;

class ContainersTest extends Game {
  private static final BlockVec AT = new BlockVec(3, 0, 3);
  private static final ItemStack GEMS = ItemStack.of(Material.DIAMOND, 9);
  private static final ItemStack GOLD = ItemStack.of(Material.GOLD_INGOT, 5);

  private Inventory chest() {
    load(0, 0);
    return store.container(instance, AT, () -> new Inventory(InventoryType.CHEST_3_ROW, "Chest"));
  }

  private Inventory fullChest() {
    instance.setBlock(AT, Block.CHEST);
    chest().setItemStack(0, GEMS);
    chest().setItemStack(1, GOLD);
    tick();
    return chest();
  }

  /** Has a player shift-click a slot in the next tick. */
  private void take(Player player, int slot) {
    if (!chest().isViewer(player)) {
      player.openInventory(chest());
    }
    player.addPacketToQueue(
        new ClientClickWindowPacket(
            chest().getWindowId(),
            0,
            (short) slot,
            (byte) 0,
            ClientClickWindowPacket.ClickType.QUICK_MOVE,
            Map.of(),
            ItemStack.Hash.AIR));
  }

  private List<NbtRecord.Stack> savedStacks() {
    return world
        .repository(NbtRecord.BLOCK_ENTITY)
        .attachedTo(BlockPos.of(3, 0, 3))
        .orElseThrow()
        .stacks();
  }

  private static Block chestWith(String items) throws IOException {
    CompoundBinaryTag nbt = MinestomAdventure.tagStringIO().asCompound("{Items:" + items + "}");
    return Block.CHEST.withNbt(nbt);
  }

  @Test
  void itemsSurviveAnUnloadWithinTheTickAndARestart() {
    fullChest().setItemStack(26, GEMS);
    instance.unloadChunk(0, 0);
    assertThat(chest().getItemStack(26)).isEqualTo(GEMS);
    chest().setItemStack(0, ItemStack.AIR);
    restart();

    assertThat(chest().getItemStacks()).filteredOn(s -> !s.isAir()).containsExactly(GOLD, GEMS);
  }

  @Test
  void eachPlayersMoveIsOneChange() {
    Player alice = join("alice");
    Player bob = join("bob");
    fullChest();
    long before = world.revision();
    take(bob, 0);
    take(alice, 1);
    tick();

    assertThat(world.revision()).isEqualTo(before + 2);
    assertThat(savedStacks()).isEmpty();
    assertThat(rows("SELECT item, count FROM player_items ORDER BY item"))
        .containsExactly("minecraft:diamond|9", "minecraft:gold_ingot|5");
    assertThat(rows("SELECT actor FROM block_history")).containsExactly("server");
    assertThat(
            rows(
                "SELECT revision - %d, actor, type, item, delta FROM item_history WHERE actor <> 'server'"
                    .formatted(before)))
        .containsExactlyInAnyOrder(
            "1|alice|block_entity|minecraft:gold_ingot|-5",
            "1|alice|player|minecraft:gold_ingot|5",
            "2|bob|block_entity|minecraft:diamond|-9",
            "2|bob|player|minecraft:diamond|9");
  }

  private History.Rollback rollBack(String player) {
    var done =
        store.rollback(
            world.history().resolve(History.Filter.all().by(player)),
            "admin",
            RollbackOption.ITEMS);
    tickUntil(done::isDone);
    tick();
    return done.join();
  }

  private Player thiefOfEverything() {
    Player eve = join("eve");
    fullChest();
    take(eve, 0);
    take(eve, 1);
    tick();
    return eve;
  }

  private void assertAllIsInTheChest(Player eve) {
    assertThat(chest().getItemStacks()).containsOnly(GEMS, GOLD, ItemStack.AIR);
    assertThat(eve.getInventory().getItemStacks()).containsOnly(ItemStack.AIR);
    assertThat(
            rows("SELECT type, sum(delta) FROM item_history GROUP BY type HAVING sum(delta) <> 0"))
        .containsExactly("block_entity|14");
  }

  @Test
  void aRollbackReturnsWhatAThiefHoldsOrHasDropped() {
    Player eve = thiefOfEverything();
    eve.getInventory().takeItemStack(GOLD, TransactionOption.ALL);
    ItemEntity dropped = new ItemEntity(GOLD);
    dropped.setInstance(instance, new Pos(1, 5, 14)).join();
    eve.dropItem(GOLD);
    tick();
    tick();

    assertThat(rollBack("eve").itemsReturned()).isEqualTo(14);
    assertThat(dropped.isRemoved()).isTrue();
    assertAllIsInTheChest(eve);
    restart();
    assertAllIsInTheChest(join("eve"));
  }

  @Test
  void noItemIsMadeByClickingDuringARollback() {
    Player eve = thiefOfEverything();
    var done = store.rollback(History.Filter.all().by("eve"), "admin", RollbackOption.ITEMS);
    tickUntil(
        () -> {
          // From the end of the hotbar into the chest, and back.
          take(eve, 62);
          take(eve, 0);
          return done.isDone();
        });
    done.join();
    restart();

    assertThat(rows("SELECT item, sum(delta) FROM item_history GROUP BY item ORDER BY item"))
        .containsExactly("minecraft:diamond|9", "minecraft:gold_ingot|5");
  }

  @Test
  void theGameFollowsARollbackOnTheWorldItself() {
    Player eve = thiefOfEverything();
    world.history().rollback(History.Filter.all().by("eve"), "admin", RollbackOption.ITEMS);
    // The chest and the player hear of it apart, and so perhaps in different ticks.
    tickUntil(() -> !chest().getItemStack(0).isAir());
    tickUntil(() -> Stream.of(eve.getInventory().getItemStacks()).allMatch(ItemStack::isAir));

    assertAllIsInTheChest(eve);
  }

  @Test
  void aReturnDoublesNoItem() {
    Player alice = join("alice");
    alice.getInventory().addItemStack(GOLD);
    fullChest();
    store.savePoint("arena");
    Player bob = join("bob");
    take(alice, 0);
    take(bob, 1);
    tick();
    store.returnTo("arena");
    tick();

    for (int run = 0; run < 2; run++) {
      assertThat(chest().getItemStacks()).containsOnly(GEMS, GOLD, ItemStack.AIR);
      assertThat(alice.getInventory().getItemStacks()).containsOnly(GOLD, ItemStack.AIR);
      assertThat(bob.getInventory().getItemStacks()).containsOnly(ItemStack.AIR);
      restart();
      alice = join("alice");
      bob = join("bob");
    }
  }

  @Test
  void aReturnEmptiesAStoredChestThatHadNoRecord() {
    instance.setBlock(AT, Block.CHEST);
    store.storeWhole(List.of(load(0, 0)));
    store.savePoint("arena");
    chest().setItemStack(0, GEMS);
    restart();
    assertThat(chest().getItemStack(0)).isEqualTo(GEMS);
    store.returnTo("arena");
    tick();

    assertThat(chest().getItemStacks()).containsOnly(ItemStack.AIR);
  }

  @Test
  void aBlockGivesAllItsItemsOrSaysThatItCannot() throws IOException {
    assertThat(InstanceStore.itemsIn(Block.STONE)).contains(List.of());
    assertThat(InstanceStore.itemsIn(chestWith("[{Slot:27b,id:'minecraft:diamond',Count:9b}]")))
        .contains(List.of(GEMS));
    for (String key : List.of("item", "Book", "RecordItem")) {
      assertThat(
              InstanceStore.itemsIn(
                  Block.DECORATED_POT.withNbt(
                      CompoundBinaryTag.empty().put(key, GEMS.toItemNBT()))))
          .contains(List.of(GEMS));
    }
    assertThat(InstanceStore.itemsIn(chestWith("[{id:'minecraft:diamond',count:1}]"))).isEmpty();
  }

  @Test
  void anUnknownItemLeavesABrokenBlockAsPaperAndIsSavedAsItself() throws IOException {
    Block block = chestWith("[{Slot:0b,id:'mod:wand',count:2,components:{'mod:mana':7}}]");
    InstanceStore.itemsIn(block).orElseThrow().forEach(join("alice").getInventory()::addItemStack);
    restart();

    assertThat(world.get(PlayerState.TYPE, idOf("alice").toString()).orElseThrow().items().values())
        .containsExactly(new dev.worldstore.Player.Item("mod:wand", 2, "{\"mod:mana\":7}"));
  }

  @Test
  void aLootChestLosesItsTableOnceItHoldsAnItem() {
    instance.setBlock(
        AT, Block.CHEST.withNbt(CompoundBinaryTag.empty().putString("LootTable", "a:b")));
    chest().setItemStack(0, GEMS);
    restart();

    assertThat(blockAt(3, 0, 3).nbtOrEmpty().keySet()).containsExactly("Items");
  }

  @Test
  void aChestIsSavedWithMinecraftsIdWhateverItsHandler() throws IOException {
    Block plain = chestWith("[]");
    BlockHandler own = MinecraftServer.getBlockManager().getHandlerOrDummy("game:safe");
    for (Block block : List.of(plain, plain.withHandler(own))) {
      instance.setBlock(AT, block);
      restart();

      assertThat(rows("SELECT data->>'$.nbt.id' FROM records WHERE type = 'block_entity'"))
          .containsExactly("minecraft:chest");
      assertThat(blockAt(3, 0, 3)).isEqualTo(block);
    }
  }

  @Test
  void aBrokenChestGivesNothingMoreAndCloses() {
    Player alice = join("alice");
    Inventory chest = fullChest();
    take(alice, 0);
    instance.setBlock(AT, Block.AIR);
    tick();

    assertThat(alice.getInventory().getItemStacks()).containsOnly(ItemStack.AIR);
    assertThat(alice.getOpenInventory()).isNull();
    chest.setItemStack(5, GEMS);
    restart();
    assertThat(blockAt(3, 0, 3)).isEqualTo(Block.AIR);
  }

  @Test
  void aGeneratedChestStaysLooted() throws IOException {
    Block loot = chestWith("[{Slot:0b,id:'minecraft:diamond',count:9}]");
    for (ItemStack expected : List.of(GEMS, ItemStack.AIR)) {
      instance.setGenerator(unit -> unit.modifier().setRelative(3, 64, 3, loot));
      assertThat(chest().getItemStack(0)).isEqualTo(expected);
      chest().clear();
      restart();
    }
  }

  @Test
  void oldAndUnknownItemsKeepTheirData() throws IOException {
    instance.setBlock(
        AT,
        chestWith(
            "[{Slot:0b,id:'minecraft:iron_sword',Count:1b,tag:{Enchantments:[{lvl:5s}]}},"
                + "{Slot:1b,id:'mod:wand',Count:1b}]"));
    Player alice = join("alice");
    take(alice, 0);
    tick();
    chest().setItemStack(1, GEMS);
    restart();

    assertThat(savedStacks())
        .containsExactly(
            new NbtRecord.Stack(1, "minecraft:diamond", 9, ""),
            new NbtRecord.Stack(27, "mod:wand", 1, ""));
    assertThat(world.get(PlayerState.TYPE, idOf("alice").toString()).orElseThrow().items().values())
        .containsExactly(
            new dev.worldstore.Player.Item(
                "minecraft:iron_sword", 1, "{tag:{Enchantments:[{lvl:5s}]}}"));
  }
}
