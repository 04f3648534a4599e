package dev.worldstore.minestom.server;

import dev.worldstore.minestom.InstanceStore;
import java.util.List;
import java.util.Set;
import net.kyori.adventure.text.Component;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;
import net.minestom.server.item.ItemStack;

/** Chests and barrels open, and any block gives its items to whoever breaks it. */
final class Chests {
  private static final Set<Block> KINDS = Set.of(Block.CHEST, Block.TRAPPED_CHEST, Block.BARREL);

  private final InstanceStore store;

  private Chests(InstanceStore store) {
    this.store = store;
  }

  static void install(EventNode<Event> events, InstanceStore store) {
    Chests chests = new Chests(store);
    events.addListener(PlayerBlockInteractEvent.class, chests::open);
    events.addListener(PlayerBlockBreakEvent.class, Chests::empty);
  }

  private void open(PlayerBlockInteractEvent event) {
    if (isChest(event.getBlock()) && !event.getPlayer().isSneaking()) {
      event.setBlockingItemUse(true);
      event.getPlayer().openInventory(inventoryAt(event.getInstance(), event.getBlockPosition()));
    }
  }

  private static void empty(PlayerBlockBreakEvent event) {
    Player player = event.getPlayer();
    List<ItemStack> items = InstanceStore.itemsIn(event.getBlock()).orElse(null);
    if (items == null) {
      event.setCancelled(true);
      player.sendMessage("That holds an item which cannot be read, so it stays.");
    } else {
      items.forEach(stack -> Survival.give(player, stack, event.getBlockPosition()));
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
