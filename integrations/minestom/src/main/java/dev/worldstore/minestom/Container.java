package dev.worldstore.minestom;

import dev.worldstore.Player.Item;
import dev.worldstore.importer.NbtRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.item.ItemStack;
import org.jspecify.annotations.Nullable;

/**
 * An inventory that stands for the {@code Items} in a block's NBT. Each changed slot is written to
 * the block at once, so the block is always the truth.
 *
 * <p>An inventory calls its listeners under its own lock, and they take the chunk's. So the
 * inventory is never written under the chunk's lock: it follows the block when the tick ends.
 */
final class Container {
  final Inventory inventory;

  private final Column column;
  private final int cell;
  private final Containers all;

  /** The slots whose items this version does not know. The chunk's lock guards it. */
  private final Set<Integer> hidden = new HashSet<>();

  private volatile boolean stale = true;
  private volatile boolean ended;
  private volatile @Nullable Thread filling;
  private volatile @Nullable String clicker;

  Container(Column column, int cell, Inventory inventory, Containers all) {
    this.column = column;
    this.cell = cell;
    this.inventory = inventory;
    this.all = all;
  }

  boolean belongsTo(Containers containers) {
    return all.equals(containers);
  }

  /** Hears that someone else has written the block. */
  void outdate(boolean gone) {
    ended |= gone;
    stale = true;
    all.settleLater(this);
  }

  /** Notes who clicks, and returns false if the inventory does not show what the block holds. */
  boolean click(String player) {
    clicker = player;
    all.settleLater(this);
    return !stale && !ended;
  }

  void endTick() {
    clicker = null;
    if (ended) {
      List.copyOf(inventory.getViewers()).forEach(player -> player.closeInventory());
    } else {
      follow();
    }
  }

  /** Fills the inventory from the block, unless it is up to date. */
  void follow() {
    if (!stale) {
      return;
    }
    ItemStack[] stacks = new ItemStack[inventory.getSize()];
    Arrays.fill(stacks, ItemStack.AIR);
    column.chunk.lockWriteLock();
    try {
      stale = false;
      hidden.clear();
      for (NbtRecord.Stack stack : BlockEntities.recordOf(column.blockAt(cell)).stacks()) {
        if (stack.slot() >= 0 && stack.slot() < stacks.length) {
          Stacks.load(stack)
              .ifPresentOrElse(
                  known -> stacks[stack.slot()] = known, () -> hidden.add(stack.slot()));
        }
      }
    } finally {
      column.chunk.unlockWriteLock();
    }
    filling = Thread.currentThread();
    try {
      inventory.copyContents(stacks);
    } finally {
      filling = null;
    }
  }

  void slotChanged(int slot) {
    if (Thread.currentThread().equals(filling)) {
      return;
    }
    column.chunk.lockWriteLock();
    try {
      if (!ended) {
        write(slot, inventory.getItemStack(slot));
      }
    } finally {
      column.chunk.unlockWriteLock();
    }
  }

  private void write(int slot, ItemStack now) {
    Block block = column.blockAt(cell);
    NbtRecord record = BlockEntities.recordOf(block);
    List<NbtRecord.Stack> stacks = new ArrayList<>();
    Set<Integer> written = new HashSet<>(Set.of(slot));
    int spare = inventory.getSize();
    for (NbtRecord.Stack stack : record.stacks()) {
      spare = Math.max(spare, stack.slot() + 1);
    }
    for (NbtRecord.Stack stack : record.stacks()) {
      if (stack.slot() != slot) {
        stacks.add(stack);
      } else if (hidden.remove(slot)) {
        stacks.add(new NbtRecord.Stack(spare, stack.item(), stack.count(), stack.data()));
        written.add(spare);
      }
    }
    if (!now.isAir()) {
      Item item = Stacks.save(now);
      stacks.add(new NbtRecord.Stack(slot, item.name(), item.count(), item.data()));
    }
    stacks.sort(Comparator.comparingInt(NbtRecord.Stack::slot));
    String player = clicker;
    Actor actor = Actor.currentOr(player == null ? Actor.SERVER : new Actor(player, true));
    column.refill(cell, BlockEntities.withStacks(block, record, stacks), written, actor);
  }
}
