package dev.worldstore.minestom;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerPacketEvent;
import net.minestom.server.network.packet.client.ClientPacket;
import net.minestom.server.network.packet.client.play.ClientClickWindowPacket;
import net.minestom.server.network.packet.client.play.ClientCloseWindowPacket;
import net.minestom.server.network.packet.client.play.ClientHeldItemChangePacket;
import net.minestom.server.network.packet.client.play.ClientInteractEntityPacket;
import net.minestom.server.network.packet.client.play.ClientPlayerActionPacket;
import net.minestom.server.network.packet.client.play.ClientPlayerBlockPlacementPacket;
import net.minestom.server.network.packet.client.play.ClientUseItemPacket;

/**
 * Delays what players do with items. It holds their packets, because the game's listeners would
 * have acted on any later event before it could be cancelled. Thread-safe.
 */
final class HeldActions {
  private static final int MAX_A_PLAYER = 256;
  private static final Set<Class<?>> KINDS =
      Set.of(
          ClientClickWindowPacket.class,
          ClientCloseWindowPacket.class,
          ClientHeldItemChangePacket.class,
          ClientInteractEntityPacket.class,
          ClientPlayerActionPacket.class,
          ClientPlayerBlockPlacementPacket.class,
          ClientUseItemPacket.class);

  private final Map<Player, List<ClientPacket>> held = new HashMap<>();
  private boolean holding;

  void listen(EventNode<Event> events) {
    events.addListener(
        PlayerPacketEvent.class,
        event -> {
          if (KINDS.contains(event.getPacket().getClass())) {
            event.setCancelled(keep(event.getPlayer(), event.getPacket()));
          }
        });
  }

  private synchronized boolean keep(Player player, ClientPacket packet) {
    if (holding) {
      List<ClientPacket> packets = held.computeIfAbsent(player, unused -> new ArrayList<>());
      if (packets.size() < MAX_A_PLAYER) {
        packets.add(packet);
      }
    }
    return holding;
  }

  /** Begins to hold, and returns what ends it. */
  synchronized Runnable hold() {
    holding = true;
    return this::release;
  }

  private synchronized void release() {
    holding = false;
    held.forEach((player, packets) -> packets.forEach(player::addPacketToQueue));
    held.clear();
  }
}
