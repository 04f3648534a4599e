package dev.worldstore.minestom;

import dev.worldstore.World;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntityDespawnEvent;
import net.minestom.server.event.instance.AddEntityToInstanceEvent;
import net.minestom.server.event.instance.RemoveEntityFromInstanceEvent;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;

/**
 * The connected players. Each one's record is read while they connect, which is off the tick, and
 * is theirs while they are in an attached instance.
 */
final class Players {
  private static final long HANDOVER_SECONDS = 10;

  /** One connection. It has ended once its last state is committed. */
  private record Session(Player player, PlayerState state, CompletableFuture<Boolean> ended) {}

  private final World world;
  private final Dimensions dimensions;
  private final SavedTags tags;
  private final Map<UUID, Session> sessions = new ConcurrentHashMap<>();

  Players(World world, Dimensions dimensions, SavedTags tags) {
    this.world = world;
    this.tags = tags;
    this.dimensions = dimensions;
    // Registering warms the codec in the background.
    world.repository(PlayerState.TYPE);
  }

  void listen(EventNode<Event> events) {
    events.addListener(AsyncPlayerConfigurationEvent.class, this::connect);
    events.addListener(
        AddEntityToInstanceEvent.class,
        event -> with(event.getEntity(), s -> s.headFor(dimensions.of(event.getInstance()))));
    events.addListener(
        PlayerSpawnEvent.class,
        event -> with(event.getPlayer(), s -> s.enter(dimensions.of(event.getInstance()))));
    // The first comes before a removed player's position is reset, the second also for a move.
    events.addListener(
        EntityDespawnEvent.class, event -> with(event.getEntity(), PlayerState::leave));
    events.addListener(
        RemoveEntityFromInstanceEvent.class, event -> with(event.getEntity(), PlayerState::leave));
  }

  private void with(Entity entity, Consumer<PlayerState> action) {
    Session session = entity instanceof Player ? sessions.get(entity.getUuid()) : null;
    if (session != null && session.player.equals(entity)) {
      action.accept(session.state);
    }
  }

  private void connect(AsyncPlayerConfigurationEvent event) {
    Player player = event.getPlayer();
    if (!player.isOnline()) {
      return;
    }
    Session session = sessions.get(player.getUuid());
    try {
      if (session == null || !session.player.equals(player)) {
        session = new Session(player, new PlayerState(player), new CompletableFuture<>());
        if (!takeOver(session)) {
          player.kick("Your last visit is still being saved. Try again in a moment.");
          return;
        }
        world.get(PlayerState.TYPE, player.getUuid().toString()).ifPresent(session.state::loaded);
        String id = tagsId(player);
        CompoundBinaryTag saved =
            tags.unsaved(id)
                .orElseGet(() -> SavedTags.of(world.get(SavedTags.TYPE, id).orElse(null)));
        tags.watch(id, player.tagHandler(), null, saved);
      }
    } catch (RuntimeException e) {
      // Letting them in would overwrite the record with an empty inventory.
      player.kick("Your saved player cannot be read.");
      MinecraftServer.getExceptionManager().handleException(e);
      return;
    }
    Dimension last =
        session.state.lastPosition().map(at -> dimensions.get(at.dimension())).orElse(null);
    if (event.getSpawningInstance() == null || dimensions.of(event.getSpawningInstance()) != null) {
      if (last != null) {
        event.setSpawningInstance(last.instance);
        session.state.spawnAtLastPosition();
      } else if (event.getSpawningInstance() == null) {
        event.setSpawningInstance(Objects.requireNonNull(dimensions.get(0)).instance);
      }
    }
  }

  private static String tagsId(Player player) {
    return SavedTags.PLAYER + player.getUuid();
  }

  /** Two connections with one inventory would duplicate it, so the earlier must end first. */
  private boolean takeOver(Session session) {
    UUID id = session.player.getUuid();
    for (Session old = sessions.putIfAbsent(id, session);
        old != null;
        old = sessions.putIfAbsent(id, session)) {
      if (old.player.isOnline()) {
        old.player.kick("You logged in from another place.");
      }
      if (!old.ended.copy().completeOnTimeout(false, HANDOVER_SECONDS, TimeUnit.SECONDS).join()) {
        return false;
      }
    }
    return true;
  }

  void writeTo(TickChanges changes, boolean positions) {
    for (Session session : sessions.values()) {
      // Asked first, so that what is written is the last state.
      boolean over = isOver(session);
      session.state.writeTo(changes, positions);
      if (over) {
        changes.afterCommit(() -> end(session));
      }
    }
  }

  /** Runs an action on the player of a record, if they are connected. */
  void ifConnected(String id, Consumer<PlayerState> action) {
    Session session = sessions.get(EntityClasses.uuidOf(id));
    if (session != null) {
      action.accept(session.state);
    }
  }

  void markUnsaved() {
    sessions.values().forEach(session -> session.state.markUnsaved());
  }

  void forgetLeavers() {
    sessions.values().stream().filter(Players::isOver).forEach(this::end);
  }

  private static boolean isOver(Session session) {
    return !session.player.isOnline() && !session.state.isInside();
  }

  private void end(Session session) {
    tags.unwatch(tagsId(session.player));
    sessions.remove(session.player.getUuid(), session);
    session.ended.complete(true);
  }
}
