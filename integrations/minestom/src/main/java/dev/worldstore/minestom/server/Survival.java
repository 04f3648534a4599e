package dev.worldstore.minestom.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.minestom.InstanceStore;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.AsyncPlayerPreLoginEvent;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.network.player.GameProfile;

/**
 * The rules of the game: a dug block goes into the inventory, items can be dropped, and chests hold
 * them.
 */
final class Survival {
  private static final List<ItemStack> STARTER_KIT =
      List.of(ItemStack.of(Material.OAK_PLANKS, 64), ItemStack.of(Material.CHEST, 4));

  private Survival() {}

  static void install(EventNode<Event> events, Pos spawn) {
    events.addListener(AsyncPlayerPreLoginEvent.class, Survival::nameToId);
    events.addListener(
        AsyncPlayerConfigurationEvent.class, event -> event.getPlayer().setRespawnPoint(spawn));
    // The store then replaces it with the inventory of a player who has been here before.
    events.addListener(
        PlayerSpawnEvent.class,
        event -> STARTER_KIT.forEach(event.getPlayer().getInventory()::addItemStack));
    events.addListener(PlayerBlockBreakEvent.class, Survival::collect);
    events.addListener(
        ItemDropEvent.class,
        event -> {
          Pos eyes = event.getPlayer().getPosition().add(0, 1.4, 0);
          drop(event.getPlayer(), event.getItemStack(), eyes, eyes.direction().mul(6));
        });
    events.addListener(
        PickupItemEvent.class,
        event ->
            event.setCancelled(
                !(event.getLivingEntity() instanceof Player player
                    && player.getInventory().addItemStack(event.getItemStack()))));
  }

  /** An offline client may send any id, but its record must be found again. */
  private static void nameToId(AsyncPlayerPreLoginEvent event) {
    String name = event.getGameProfile().name();
    UUID id = UUID.nameUUIDFromBytes(("OfflinePlayer:" + name).getBytes(UTF_8));
    event.setGameProfile(new GameProfile(id, name));
  }

  private static void collect(PlayerBlockBreakEvent event) {
    Material material = event.getBlock().registry().material();
    if (material != null) {
      give(event.getPlayer(), ItemStack.of(material), event.getBlockPosition());
    }
  }

  /** What does not fit into the inventory falls out of the block. */
  static void give(Player player, ItemStack stack, Point block) {
    if (!player.getInventory().addItemStack(stack)) {
      InstanceStore.editAs(
          player.getUsername(), () -> drop(player, stack, block.add(0.5), Vec.ZERO));
    }
  }

  private static void drop(Player player, ItemStack stack, Point from, Vec velocity) {
    ItemEntity entity = new ItemEntity(stack);
    entity.setPickupDelay(Duration.ofSeconds(2));
    var unused = entity.setInstance(player.getInstance(), from);
    entity.setVelocity(velocity);
  }
}
