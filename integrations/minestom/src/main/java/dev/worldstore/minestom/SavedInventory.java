package dev.worldstore.minestom;

import dev.worldstore.Player.Item;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import net.minestom.server.inventory.PlayerInventory;
import net.minestom.server.item.ItemStack;

/**
 * A player's inventory as numbered items: Minestom's 46 slots, then the cursor, then spare slots
 * for unknown items whose own slot the player has filled.
 */
final class SavedInventory {
  static final int CURSOR = PlayerInventory.INVENTORY_SIZE;

  private final PlayerInventory inventory;
  private final ItemStack[] seen = new ItemStack[CURSOR + 1];
  private final SortedMap<Integer, Item> shown = new TreeMap<>();
  private final SortedMap<Integer, Item> hidden = new TreeMap<>();

  SavedInventory(PlayerInventory inventory) {
    this.inventory = inventory;
    Arrays.fill(seen, ItemStack.AIR);
  }

  void restore(SortedMap<Integer, Item> items) {
    inventory.clear();
    inventory.setCursorItem(ItemStack.AIR);
    hidden.clear();
    shown.clear();
    Arrays.fill(seen, ItemStack.AIR);
    items.forEach(
        (slot, item) -> {
          if (!Stacks.load(item).map(stack -> place(slot, item, stack)).orElse(false)) {
            hidden.put(slot, item);
          }
        });
  }

  private boolean place(int slot, Item item, ItemStack stack) {
    if (slot < CURSOR) {
      inventory.setItemStack(slot, stack);
      // Until the game changes it, it is saved in the very words that it came in.
      seen[slot] = stack;
      shown.put(slot, item);
      return true;
    }
    // A client that joins has no window open, and so no cursor.
    return inventory.addItemStack(stack);
  }

  /** Looks at every slot, and returns whether any has changed since the last look. */
  @SuppressWarnings("ReferenceEquality") // Stacks are immutable, and comparing them is slow.
  boolean look() {
    boolean changed = false;
    for (int slot = 0; slot < seen.length; slot++) {
      ItemStack stack = slot == CURSOR ? inventory.getCursorItem() : inventory.getItemStack(slot);
      if (stack != seen[slot]) {
        seen[slot] = stack;
        changed = true;
        shown.remove(slot);
        if (!stack.isAir()) {
          shown.put(slot, Stacks.save(stack));
        }
      }
    }
    return changed;
  }

  /** Returns the items of the last look, with the hidden ones. */
  SortedMap<Integer, Item> items() {
    SortedMap<Integer, Item> all = new TreeMap<>(shown);
    int spare = Math.max(CURSOR, hidden.isEmpty() ? 0 : hidden.lastKey()) + 1;
    for (Map.Entry<Integer, Item> item : hidden.entrySet()) {
      all.put(shown.containsKey(item.getKey()) ? spare++ : item.getKey(), item.getValue());
    }
    return all;
  }
}
