package dev.worldstore.minestom;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventListener;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.inventory.InventoryItemChangeEvent;
import net.minestom.server.event.inventory.InventoryPreClickEvent;
import net.minestom.server.inventory.AbstractInventory;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.tag.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Ties inventories to blocks, and passes their events on to each {@link Container}. Thread-safe.
 */
final class Containers {
  private static final Tag<Container> CONTAINER = Tag.Transient("worldstore:container");

  private final Set<Container> unsettled = ConcurrentHashMap.newKeySet();

  void listen(EventNode<Event> events) {
    events.addListener(
        InventoryItemChangeEvent.class,
        event -> {
          Container container = of(event.getInventory());
          if (container != null) {
            container.slotChanged(event.getSlot());
          }
        });
    // A game may cancel a click, and then move the items itself.
    events.addListener(
        EventListener.builder(InventoryPreClickEvent.class)
            .ignoreCancelled(false)
            .handler(this::click)
            .build());
  }

  private void click(InventoryPreClickEvent event) {
    Container container = of(event.getPlayer().getOpenInventory());
    if (container != null && !container.click(event.getPlayer().getUsername())) {
      event.setCancelled(true);
    }
  }

  private @Nullable Container of(@Nullable AbstractInventory inventory) {
    Container container = inventory == null ? null : inventory.getTag(CONTAINER);
    return container != null && container.belongsTo(this) ? container : null;
  }

  Inventory open(Column column, int cell, Supplier<? extends Inventory> create) {
    Container container;
    column.chunk.lockWriteLock();
    try {
      container = column.containers.get(cell);
      if (container == null) {
        if (column.blockAt(cell).isAir()) {
          throw new IllegalArgumentException("There is no block at " + column.key.block(cell));
        }
        Inventory inventory = create.get();
        if (inventory.hasTag(CONTAINER)) {
          throw new IllegalArgumentException("Each block needs a new inventory of its own");
        }
        container = new Container(column, cell, inventory, this);
        inventory.setTag(CONTAINER, container);
        column.containers.put(cell, container);
      }
    } finally {
      column.chunk.unlockWriteLock();
    }
    container.follow();
    return container.inventory;
  }

  void settleLater(Container container) {
    unsettled.add(container);
  }

  void endTick() {
    for (Container container : List.copyOf(unsettled)) {
      unsettled.remove(container);
      container.endTick();
    }
  }
}
