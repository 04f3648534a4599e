package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.Position;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntitySpawnEvent;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.item.ItemStack;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The live entities, other than players. No event tells of most changes, so each tick compares them
 * with what was saved. Thread-safe.
 */
final class Entities {
  private static final Logger LOG = LoggerFactory.getLogger(InstanceStore.class);

  /** Each tick looks closely at one entity in so many. */
  private static final int LOOKS_TICKS = 16;

  /** The records of a chunk's entities, read after so many returns to a save point. */
  record Found(int returns, Map<String, NbtRecord> records) {}

  private record Drop(ItemStack stack, String player) {}

  final EntityClasses classes = new EntityClasses();

  private final Dimensions dimensions;
  private final UnsavedEntities unsaved;
  private final Map<Entity, EntityState> live = new HashMap<>();
  private final Map<String, EntityState> byId = new HashMap<>();
  private final List<Drop> drops = new ArrayList<>();
  private final Queue<Runnable> arrivals = new ConcurrentLinkedQueue<>();
  private int ticks;
  private volatile int returns;

  Entities(World world, Dimensions dimensions) {
    this.dimensions = dimensions;
    unsaved = new UnsavedEntities(world);
  }

  void listen(EventNode<Event> events) {
    events.addListener(EntitySpawnEvent.class, this::spawned);
    events.addListener(ItemDropEvent.class, this::dropped);
    events.addListener(PickupItemEvent.class, this::pickedUp);
  }

  private synchronized void spawned(EntitySpawnEvent event) {
    Entity entity = event.getEntity();
    if (!(entity instanceof Player)
        && dimensions.of(event.getSpawnInstance()) != null
        && !live.containsKey(entity)
        && !isTransient(entity)) {
      EntityState state = new EntityState(entity);
      state.actor = Actor.currentOr(Actor.SERVER).name();
      add(state);
    }
  }

  private void add(EntityState state) {
    EntityState replaced = byId.put(state.id, state);
    if (replaced != null) {
      live.remove(replaced.entity);
    }
    live.put(state.entity, state);
  }

  private static boolean isTransient(Entity entity) {
    return Boolean.TRUE.equals(entity.getTag(InstanceStore.TRANSIENT));
  }

  private synchronized void dropped(ItemDropEvent event) {
    drops.add(new Drop(event.getItemStack(), event.getPlayer().getUsername()));
  }

  private synchronized void pickedUp(PickupItemEvent event) {
    EntityState state = live.get(event.getItemEntity());
    if (state != null && event.getLivingEntity() instanceof Player player) {
      state.actor = player.getUsername();
    }
  }

  /** Minestom is about to remove the chunk's entities, whose records must stay. */
  synchronized void unloading(Dimension dimension, Chunk chunk) {
    for (Entity entity : dimension.instance.getChunkEntities(chunk)) {
      EntityState state = live.remove(entity);
      if (state != null && look(state, true, true)) {
        byId.remove(state.id);
      }
    }
  }

  /** Notes what is new about an entity, and returns false if it is gone. */
  private boolean look(EntityState state, boolean closely, boolean leaving) {
    Entity entity = state.entity;
    if (!entity.isRemoved() && entity.getInstance() == null) {
      // It is just being spawned from its record.
      return true;
    }
    Dimension in = entity.isRemoved() ? null : dimensions.of(entity.getInstance());
    String actor = state.actor;
    state.actor = Actor.SERVER.name();
    if (in == null || isTransient(entity) || (entity instanceof LivingEntity mob && mob.isDead())) {
      if (!state.isNew()) {
        unsaved.put(state.id, null, actor);
      }
      byId.remove(state.id);
      return false;
    }
    actor = state.isNew() ? dropperOf(entity, actor) : actor;
    boolean moved = state.lookForMotion(in);
    if (state.lookForChange(closely) || (leaving && (moved || unsaved.hasMoved(state.id)))) {
      unsaved.put(state.id, state.snapshot(in).toRecord(), actor);
    } else if (moved) {
      unsaved.move(state.id, state.snapshot(in));
    }
    return true;
  }

  /** Minestom leaves it to the game to spawn a dropped item, so it is known by its stack. */
  private String dropperOf(Entity entity, String otherwise) {
    for (int i = 0; entity instanceof ItemEntity item && i < drops.size(); i++) {
      if (drops.get(i).stack.equals(item.getItemStack())) {
        return drops.remove(i).player;
      }
    }
    return otherwise;
  }

  /** With {@code exactly}, no motion and no change of looks is left for later. */
  synchronized void writeTo(TickChanges changes, boolean exactly) {
    ticks++;
    for (EntityState state : List.copyOf(live.values())) {
      boolean closely = exactly || (state.entity.getEntityId() + ticks) % LOOKS_TICKS == 0;
      changes.attempt(
          () -> {
            if (!look(state, closely, false)) {
              live.remove(state.entity);
            }
          });
    }
    drops.clear();
    unsaved.writeTo(changes, exactly);
  }

  /** Keeps the items on the ground from being picked up or merged, until the result is run. */
  synchronized Runnable holdItems() {
    Map<ItemEntity, Duration> delays = new HashMap<>();
    for (Entity entity : live.keySet()) {
      if (entity instanceof ItemEntity item) {
        delays.put(item, Duration.ofMillis(item.getPickupDelay()));
        item.setPickupDelay(Duration.ofMillis(Long.MAX_VALUE));
      }
    }
    return () -> delays.forEach(ItemEntity::setPickupDelay);
  }

  /** Gives a live entity the item that a rollback has left in its record. */
  void follow(String id, NbtRecord stored) {
    EntityState state;
    synchronized (this) {
      state = byId.get(id);
    }
    if (state == null) {
      return;
    }
    ItemStack stack =
        Stacks.fromTag(stored.toNbt().getCompound("Item"))
            .or(() -> stored.stacks().stream().findFirst().map(Stacks::loadOrWrap))
            .orElse(null);
    if (stack == null || !state.differsFrom(stack)) {
      return;
    }
    EntityTags.setItem(state.entity, stack);
    if (stack.isAir() && state.entity instanceof ItemEntity) {
      state.entity.remove();
    }
  }

  /** Replaces an entity with that of a record, or with none, and saves nothing of the old one. */
  void replace(String id, @Nullable NbtRecord record) {
    EntityState old;
    synchronized (this) {
      unsaved.forget(id);
      old = byId.remove(id);
      if (old != null) {
        live.remove(old.entity);
      }
    }
    if (old != null) {
      old.entity.remove();
    }
    Position at = record == null ? null : record.position();
    Dimension in = at == null ? null : dimensions.get(at.dimension());
    Chunk chunk = in == null || at == null ? null : in.instance.getChunkAt(at.x(), at.z());
    if (record != null && in != null && chunk != null) {
      arrive(in, chunk, new Found(returns, Map.of(id, record)));
    }
  }

  boolean hasUnsaved() {
    return !unsaved.isEmpty();
  }

  synchronized void forgetUnsaved() {
    live.keySet().removeIf(Entity::isRemoved);
    byId.values().removeIf(state -> state.entity.isRemoved());
    drops.clear();
    unsaved.clear();
  }

  /** Call it before a read; the result gives the entities of the area that are not live. */
  synchronized Function<Area, Found> beforeRead() {
    Map<String, UnsavedEntities.Write> writes = unsaved.copy();
    Set<String> ids = Set.copyOf(byId.keySet());
    int before = returns;
    return area -> new Found(before, unsaved.in(area, writes, ids));
  }

  /** Hears of a return, after which the entities of the chunks that are loading may be gone. */
  synchronized void outdateReads() {
    returns++;
  }

  /** Has a loaded chunk's entities spawned when the tick ends. */
  void arrive(Dimension dimension, Chunk chunk, Found found) {
    List<EntityState> states = new ArrayList<>();
    found.records.forEach(
        (id, record) -> {
          try {
            EntityState state = new EntityState(id, record, classes);
            if (state.entity instanceof ItemEntity item && item.getItemStack().isAir()) {
              // A rollback has taken its item.
              unsaved.put(id, null, Actor.SERVER.name());
            } else {
              states.add(state);
            }
          } catch (RuntimeException e) {
            LOG.warn(
                "The entity {}, a {}, is kept and not shown: {}",
                id,
                record.nbt().get("id"),
                e.toString());
          }
        });
    arrivals.add(
        () -> {
          if (found.returns == returns) {
            states.forEach(state -> spawn(dimension, chunk, state));
          } else {
            Column.Key key = new Column.Key(dimension.number, chunk.getChunkX(), chunk.getChunkZ());
            Thread.startVirtualThread(
                () -> arrive(dimension, chunk, beforeRead().apply(dimension.read(key))));
          }
        });
  }

  void spawnArrivals() {
    for (Runnable spawn = arrivals.poll(); spawn != null; spawn = arrivals.poll()) {
      spawn.run();
    }
  }

  private void spawn(Dimension dimension, Chunk chunk, EntityState state) {
    synchronized (this) {
      if (!chunk.isLoaded() || byId.containsKey(state.id)) {
        return;
      }
      add(state);
    }
    // Null if a listener cancels it; the record then stays.
    if (state.entity.setInstance(dimension.instance, state.position()) == null) {
      synchronized (this) {
        live.remove(state.entity);
        byId.remove(state.id);
      }
    }
  }
}
