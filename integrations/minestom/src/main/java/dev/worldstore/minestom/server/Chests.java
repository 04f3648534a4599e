package dev.worldstore.minestom.server;

import dev.worldstore.minestom.InstanceStore;
import java.util.Set;
import net.kyori.adventure.text.Component;
import net.minestom.server.coordinate.Point;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;

/** Chests and barrels open, and give their items to whoever breaks them. */
final class Chests {
  private static final Set<Block> KINDS = Set.of(Block.CHEST, Block.TRAPPED_CHEST, Block.BARREL);

  private final InstanceStore store;

  private Chests(InstanceStore store) {
    this.store = store;
  }

  static void install(EventNode<Event> events, InstanceStore store) {
    Chests chests = new Chests(store);
    events.addListener(PlayerBlockInteractEvent.class, chests::open);
    events.addListener(PlayerBlockBreakEvent.class, chests::empty);
  }

  private void open(PlayerBlockInteractEvent event) {
    if (isChest(event.getBlock()) && !event.getPlayer().isSneaking()) {
      event.setBlockingItemUse(true);
      event.getPlayer().openInventory(inventoryAt(event.getInstance(), event.getBlockPosition()));
    }
  }

  private void empty(PlayerBlockBreakEvent event) {
    if (isChest(event.getBlock())) {
      Point at = event.getBlockPosition();
      for (ItemStack stack : inventoryAt(event.getInstance(), at).getItemStacks()) {
        if (!stack.isAir()) {
          Survival.give(event.getPlayer(), stack, at);
        }
      }
    }
  }

  private static boolean isChest(Block block) {
    return KINDS.stream().anyMatch(block::compare);
  }

  private Inventory inventoryAt(Instance instance, Point block) {
    return store.container(
        instance,
        block,
        () -> new Inventory(InventoryType.CHEST_3_ROW, Component.translatable("container.chest")));
  }
}
