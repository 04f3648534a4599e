package dev.worldstore.minestom;

import dev.worldstore.Player.Item;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.item.ItemStack;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Item stacks as the world keeps them: a name, a count, and the components as SNBT. */
final class Stacks {
  private static final Logger LOG = LoggerFactory.getLogger(InstanceStore.class);

  private Stacks() {}

  static Item save(ItemStack stack) {
    CompoundBinaryTag components = stack.toItemNBT().getCompound("components");
    try {
      String data =
          components.isEmpty() ? "" : MinestomAdventure.tagStringIO().asString(components);
      return new Item(stack.material().name(), stack.amount(), data);
    } catch (IOException e) {
      throw new UncheckedIOException("The components of " + stack + " cannot be written", e);
    }
  }

  /** Returns nothing if this version lacks the item or one of its components. */
  static Optional<ItemStack> load(Item item) {
    try {
      CompoundBinaryTag.Builder tag =
          CompoundBinaryTag.builder().putString("id", item.name()).putInt("count", item.count());
      if (!item.data().isEmpty()) {
        tag.put("components", MinestomAdventure.tagStringIO().asCompound(item.data()));
      }
      return Optional.of(ItemStack.fromItemNBT(tag.build()));
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The item {} is unknown here. It is kept, and not shown: {}", item.name(), e.toString());
      return Optional.empty();
    }
  }
}
