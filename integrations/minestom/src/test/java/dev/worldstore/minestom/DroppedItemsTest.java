package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.EntityTracker;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import org.junit.jupiter.api.Test;

class DroppedItemsTest extends Game {
  private static final ItemStack GEMS = ItemStack.of(Material.DIAMOND, 3);

  private ItemEntity drop(Pos at) {
    load(at.chunkX(), at.chunkZ());
    ItemEntity entity = new ItemEntity(GEMS);
    entity.setNoGravity(true);
    entity.setInstance(instance, at).join();
    return entity;
  }

  private List<ItemEntity> items() {
    return List.copyOf(instance.getEntityTracker().entities(EntityTracker.Target.ITEMS));
  }

  private ItemEntity onlyItemAfterLoading(int chunkX) {
    load(chunkX, 0);
    tickUntil(() -> !items().isEmpty());
    assertThat(items()).hasSize(1);
    return items().getFirst();
  }

  @Test
  void aReturnResetsLoadedBlocksAndItems_andLeavesConnectedPlayersAsTheyAre() {
    ItemEntity prize = drop(new Pos(1.5, 0, 2.5));
    instance.setBlock(0, 0, 0, Block.GLASS);
    store.savePoint("arena");
    Player player = join("alice");
    player.getInventory().addItemStack(GEMS);
    prize.remove();
    drop(new Pos(3.5, 0, 3.5));
    instance.setBlock(0, 0, 0, Block.AIR);
    instance.setBlock(1, -1, 0, Block.TNT);

    CompletableFuture<?> reset =
        CompletableFuture.runAsync(() -> store.returnTo("arena"), Thread::startVirtualThread);
    tickUntil(reset::isDone);
    reset.join();
    tickUntil(() -> instance.getBlock(1, -1, 0).equals(Block.STONE));
    tick();

    assertThat(rows("SELECT sum(count) FROM player_items")).containsExactly("3");
    for (int run = 0; run < 2; run++) {
      assertThat(blockAt(0, 0, 0)).isEqualTo(Block.GLASS);
      assertThat(blockAt(1, -1, 0)).isEqualTo(Block.STONE);
      assertThat(onlyItemAfterLoading(0).getPosition().x()).isEqualTo(1.5);
      restart();
    }
  }

  @Test
  void anItemSurvivesARestartUntilItIsPickedUp() {
    ItemEntity dropped = drop(new Pos(1.5, 0, 2.5));
    tick();
    dropped.setItemStack(GEMS.withAmount(2));
    restart();
    ItemEntity back = onlyItemAfterLoading(0);

    assertThat(back.getItemStack()).isEqualTo(GEMS.withAmount(2));
    assertThat(back.getPosition().x()).isEqualTo(1.5);
    back.remove();
    tick();
    assertThat(rows("SELECT * FROM records")).isEmpty();
  }

  @Test
  void unloadingKeepsAnItemOnceAlsoWithinATick() {
    drop(new Pos(1.5, 400, 2.5));
    for (int i = 0; i < 3; i++) {
      instance.unloadChunk(0, 0);
      assertThat(items()).isEmpty();
      onlyItemAfterLoading(0);
    }
    assertThat(rows("SELECT type FROM records")).containsExactly("item_entity");
  }

  @Test
  void anItemThatHasMovedOnDoesNotComeBackWithItsOldChunk() {
    ItemEntity dropped = drop(new Pos(1.5, 0, 2.5));
    load(1, 0);
    tick();
    dropped.teleport(new Pos(20, 0, 2)).join();
    instance.unloadChunk(0, 0);
    dropped.remove();
    load(0, 0);
    restart();
    load(0, 0);
    load(1, 0);

    assertThat(rows("SELECT * FROM records")).isEmpty();
  }

  @Test
  void anUnknownItemIsKeptAndNotShown() {
    var wand = new DroppedItems.Saved("mod:wand", 1, "", 0, 1, 0, 1);
    var gem = new DroppedItems.Saved("minecraft:diamond", 3, "", 0, 9, 0, 9);
    world
        .change("test")
        .put(DroppedItems.TYPE, "a", wand)
        .put(DroppedItems.TYPE, "b", gem)
        .commit();

    assertThat(onlyItemAfterLoading(0).getItemStack()).isEqualTo(GEMS);
    instance.unloadChunk(0, 0);
    restart();
    assertThat(world.get(DroppedItems.TYPE, "a")).hasValue(wand);
  }
}
