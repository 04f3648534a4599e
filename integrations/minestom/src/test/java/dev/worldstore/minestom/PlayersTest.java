package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.History;
import dev.worldstore.Player.Item;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.util.List;
import java.util.Map;
import net.kyori.adventure.text.Component;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockFace;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.network.packet.client.play.ClientPlayerBlockPlacementPacket;
import net.minestom.server.tag.Tag;
import org.junit.jupiter.api.Test;

class PlayersTest extends Game {
  private static ItemStack planks(int count) {
    return ItemStack.of(Material.OAK_PLANKS, count);
  }

  private dev.worldstore.Player saved(String name) {
    return world.get(PlayerState.TYPE, idOf(name).toString()).orElseThrow();
  }

  private static void place(Player player, int x) {
    player.addPacketToQueue(
        new ClientPlayerBlockPlacementPacket(
            PlayerHand.MAIN,
            new BlockVec(x, -1, 5),
            BlockFace.TOP,
            0.5f,
            1,
            0.5f,
            false,
            false,
            1));
  }

  @Test
  void aPlayerComesBackAsTheyLeft() {
    ItemStack sword =
        ItemStack.of(Material.IRON_SWORD)
            .withCustomName(Component.text("O'Brien's \"剣\"\n"))
            .withTag(Tag.Long("forged"), 1L << 40);
    Player alice = join("alice");
    alice.getInventory().setItemStack(45, sword);
    alice.getInventory().setCursorItem(planks(7));
    alice.setHeldItemSlot((byte) 4);
    alice.setHealth(7.5f);
    alice.setFood(3);
    alice.setLevel(12);
    alice.setGameMode(GameMode.ADVENTURE);
    Pos left = new Pos(3.25, 0, 4.5, 90, -10);
    alice.refreshPosition(left);
    alice.getPlayerConnection().disconnect();
    tickUntil(alice::isRemoved);
    restart();
    Player back = join("alice");

    assertThat(back.getInventory().getItemStack(45)).isEqualTo(sword);
    assertThat(back.getInventory().getItemStack(0)).isEqualTo(planks(7));
    assertThat(List.of(back.getHeldSlot(), back.getHealth(), back.getFood(), back.getLevel()))
        .isEqualTo(List.of((byte) 4, 7.5f, 3, 12));
    assertThat(back.getGameMode()).isEqualTo(GameMode.ADVENTURE);
    assertThat(back.getPosition()).isEqualTo(left);
    assertThat(back.getRespawnPoint()).isEqualTo(new Pos(8, 0, 8));
  }

  @Test
  void eachPlayersBlockAndInventoryAreOneChange() {
    Player alice = join("alice");
    Player bob = join("bob");
    alice.setItemInMainHand(planks(10));
    bob.setItemInMainHand(planks(20));
    tick();
    long before = world.revision();
    place(alice, 1);
    place(bob, 2);
    tick();

    assertThat(world.revision()).isEqualTo(before + 2);
    assertThat(saved("alice").items().get(0).count()).isEqualTo(9);
    assertThat(saved("bob").items().get(0).count()).isEqualTo(19);
    assertThat(world.history().edits(History.Filter.all(), History.Order.OLDEST_FIRST))
        .map(edit -> edit.actor() + edit.position().x())
        .containsExactlyInAnyOrder("alice1", "bob2");
    tick();
    assertThat(world.revision()).as("an idle tick writes nothing").isEqualTo(before + 2);
  }

  @Test
  void aPlayersBlockDoesNotWaitBehindABulkEdit() {
    Player alice = join("alice");
    alice.setItemInMainHand(planks(10));
    int edits = UnsavedBlocks.BULK_EDITS_A_TICK + 100;
    for (int i = 0; i < edits; i++) {
      instance.setBlock(64 + (i & 15), i >> 8, i >> 4 & 15, Block.GLASS);
    }
    place(alice, 1);
    tick();

    assertThat(world.blockName(world.getBlock(1, 0, 5))).isEqualTo("minecraft:oak_planks");
    assertThat(world.getBlock(64, 256, 0)).isNegative();
    tickUntil(() -> world.getBlock(64, 256, 0) >= 0);
  }

  @Test
  void unknownItemsSurviveAlsoWhenTheirSlotIsFilled() {
    Item wand = new Item("mod:wand", 1, "{charge:3}");
    Item odd = new Item("minecraft:stick", 2, "{\"mod:glow\":1b}");
    var record =
        dev.worldstore.Player.NEW
            .withPosition(Position.of(8, 0, 8))
            .withInventory(47, Map.of(0, wand, 1, odd))
            .withField("guild", "masons");
    world.change("test").put(PlayerState.TYPE, idOf("alice").toString(), record).commit();

    for (int run = 1; run <= 2; run++) {
      Player alice = join("alice");
      assertThat(alice.getInventory().getItemStack(1).isAir()).isTrue();
      alice.getInventory().setItemStack(0, planks(run));
      restart();
      assertThat(saved("alice").items())
          .isEqualTo(Map.of(0, Item.of("minecraft:oak_planks", run), 1, odd, 47, wand));
    }
    assertThat(saved("alice").fields()).containsEntry("guild", "masons");
  }

  @Test
  void aSecondLoginEndsTheFirstAndGetsItsLastInventory() {
    Player first = join("alice");
    first.setItemInMainHand(planks(5));
    Player second = join("alice");

    assertThat(first.isOnline()).isFalse();
    assertThat(second.getItemInMainHand()).isEqualTo(planks(5));
  }

  @Test
  void aPlayerWhoseRecordCannotBeReadIsTurnedAway() {
    store.close();
    world.close();
    world = dev.worldstore.Saves.in(saves).open("w");
    world
        .change("test")
        .put(RecordType.json("player", 1, String.class), idOf("alice").toString(), "?")
        .commit();
    restart();

    assertThat(join("alice").isOnline()).isFalse();
    assertThat(failures).hasSize(1);
    failures.clear();
    tick();
    assertThat(rows("SELECT data FROM records")).containsExactly("\"?\"");
  }

  @Test
  void itemsGoAlongToAnotherDimensionButNotFromALobby() {
    InstanceContainer nether = newInstance();
    InstanceContainer lobby = newInstance();
    store.addDimension(-1, nether);
    Player alice = join("alice");
    alice.setItemInMainHand(planks(5));
    alice.setInstance(lobby, new Pos(8, 0, 8)).join();
    alice.setItemInMainHand(ItemStack.of(Material.COMPASS));
    tick();
    alice.setInstance(instance, new Pos(8, 0, 8)).join();
    assertThat(alice.getItemInMainHand()).isEqualTo(planks(5));
    alice.setItemInMainHand(planks(4));
    alice.setInstance(nether, new Pos(2, 0, 2)).join();
    nether.setBlock(0, 0, 0, Block.GLASS);
    restart();
    InstanceContainer netherAgain = newInstance();
    store.addDimension(-1, netherAgain);
    Player back = join("alice");

    assertThat(back.getInstance()).isSameAs(netherAgain);
    assertThat(back.getItemInMainHand()).isEqualTo(planks(4));
    assertThat(netherAgain.getBlock(0, 0, 0)).isEqualTo(Block.GLASS);
    assertThat(blockAt(0, 0, 0)).isEqualTo(Block.AIR);
  }
}
