package dev.worldstore.minestom;

import dev.worldstore.Player.Item;
import dev.worldstore.importer.NbtRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.component.DataComponents;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.CustomData;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Item stacks as the world keeps them: a name, a count, and the components as SNBT.
 *
 * <p>An item from before 1.20.5 has a {@code tag} in place of components. In the game it carries
 * that inside its custom data, so it keeps it wherever it is moved. An unknown item that must leave
 * its block is wrapped in paper in the same way, and is saved as itself.
 */
final class Stacks {
  private static final Logger LOG = LoggerFactory.getLogger(InstanceStore.class);
  private static final String CUSTOM_DATA = "minecraft:custom_data";
  private static final String CARRIED = "worldstore:item";
  private static final String WRAPPED = "worldstore:unknown";
  private static final int MAX_STACK_SIZE = 99;
  private static final String ITEM = "Item";

  private Stacks() {}

  static Item save(ItemStack stack) {
    CompoundBinaryTag data = stack.toItemNBT().getCompound("components");
    if (data.getCompound(CUSTOM_DATA).get(WRAPPED) instanceof CompoundBinaryTag item) {
      return new Item(item.getString("id"), stack.amount(), item.getString("data"));
    }
    if (data.getCompound(CUSTOM_DATA).get(CARRIED) instanceof CompoundBinaryTag carried) {
      CompoundBinaryTag custom = data.getCompound(CUSTOM_DATA).remove(CARRIED);
      data = custom.isEmpty() ? data.remove(CUSTOM_DATA) : data.put(CUSTOM_DATA, custom);
      data = data.put(carried);
    }
    try {
      String text = data.isEmpty() ? "" : MinestomAdventure.tagStringIO().asString(data);
      return new Item(stack.material().name(), stack.amount(), text);
    } catch (IOException e) {
      throw new UncheckedIOException("The components of " + stack + " cannot be written", e);
    }
  }

  /** Returns nothing if this version lacks the item or one of its components. */
  static Optional<ItemStack> load(Item item) {
    return load(new NbtRecord.Stack(0, item.name(), item.count(), item.data()));
  }

  static Optional<ItemStack> load(NbtRecord.Stack stack) {
    try {
      CompoundBinaryTag.Builder tag =
          CompoundBinaryTag.builder().putString("id", stack.item()).putInt("count", stack.count());
      if (!stack.data().isEmpty()) {
        tag.put("components", components(MinestomAdventure.tagStringIO().asCompound(stack.data())));
      }
      return Optional.of(ItemStack.fromItemNBT(tag.build()));
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The item {} is unknown here. It is kept, and not shown: {}", stack.item(), e.toString());
      return Optional.empty();
    }
  }

  /** Returns the item, or paper that stands for it if it is unknown here. */
  static ItemStack loadOrWrap(NbtRecord.Stack stack) {
    return load(stack).orElseGet(() -> wrap(stack));
  }

  private static ItemStack wrap(NbtRecord.Stack stack) {
    CompoundBinaryTag item =
        CompoundBinaryTag.builder()
            .putString("id", stack.item())
            .putString("data", stack.data())
            .build();
    return ItemStack.builder(Material.PAPER)
        .amount(stack.count())
        // The real item may not stack any higher.
        .maxStackSize(Math.min(stack.count(), MAX_STACK_SIZE))
        .set(DataComponents.ITEM_NAME, Component.text(stack.item()))
        .set(
            DataComponents.CUSTOM_DATA,
            new CustomData(CompoundBinaryTag.empty().put(WRAPPED, item)))
        .build();
  }

  /** A key with a namespace is a component, and any other is the item's own. */
  private static CompoundBinaryTag components(CompoundBinaryTag data) {
    Map<String, BinaryTag> components = new HashMap<>();
    Map<String, BinaryTag> own = new HashMap<>();
    data.forEach(
        tag -> (tag.getKey().contains(":") ? components : own).put(tag.getKey(), tag.getValue()));
    if (!own.isEmpty()) {
      components.put(
          CUSTOM_DATA, data.getCompound(CUSTOM_DATA).put(CARRIED, CompoundBinaryTag.from(own)));
    }
    return CompoundBinaryTag.from(components);
  }

  /** Returns Minecraft's tag of an item, with its count under {@code countTag}. */
  static CompoundBinaryTag toTag(ItemStack stack, String countTag) {
    Item item = save(stack);
    var stacks = List.of(new NbtRecord.Stack(0, item.name(), item.count(), item.data()));
    return new NbtRecord(null, 0, countTag, stacks, Map.of(ITEM, Map.of()))
        .toNbt()
        .getCompound(ITEM);
  }

  /** Returns air for an empty tag, and nothing for an item that is unknown here. */
  static Optional<ItemStack> fromTag(CompoundBinaryTag item) {
    if (item.isEmpty()) {
      return Optional.of(ItemStack.AIR);
    }
    return NbtRecord.of(CompoundBinaryTag.empty().put(ITEM, item), MinecraftServer.DATA_VERSION)
        .stacks()
        .stream()
        .findFirst()
        .flatMap(Stacks::load);
  }
}
