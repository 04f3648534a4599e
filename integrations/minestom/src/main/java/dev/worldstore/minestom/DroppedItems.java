package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.Player.Item;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntitySpawnEvent;
import net.minestom.server.event.instance.InstanceChunkUnloadEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.item.ItemStack;
import org.jspecify.annotations.Nullable;

/**
 * The items on the ground, as records with a position. No event tells of a changed stack, so each
 * tick compares the live ones with what was saved. Thread-safe.
 */
final class DroppedItems {
  /** The record of one stack. */
  record Saved(String item, int count, String data, int dimension, double x, double y, double z) {
    Position position() {
      return new Position(dimension, x, y, z);
    }
  }

  /** What the world does not know yet, taken before a read. */
  record Unsaved(Map<String, Optional<Saved>> writes, Set<String> live) {
    /** Returns the items of an area that have no entity. */
    Map<String, Saved> over(Area area) {
      Map<String, Saved> items = new HashMap<>(area.records(TYPE));
      writes.forEach(
          (id, write) -> {
            items.remove(id);
            write
                .filter(item -> area.box().contains(item.position().block()))
                .ifPresent(item -> items.put(id, item));
          });
      items.keySet().removeAll(live);
      return items;
    }
  }

  static final RecordType<Saved> TYPE =
      RecordType.json("item_entity", 1, Saved.class).withPosition(Saved::position);

  private static final double FULLNESS = 0.2;

  private final Dimensions dimensions;
  private final Map<ItemEntity, Live> live = new HashMap<>();
  private final Map<String, Optional<Saved>> unsaved = new LinkedHashMap<>();
  private final Queue<Runnable> arrivals = new ConcurrentLinkedQueue<>();

  DroppedItems(World world, Dimensions dimensions) {
    this.dimensions = dimensions;
    // Registering warms the codec in the background.
    world.repository(TYPE);
  }

  void listen(EventNode<Event> events) {
    events.addListener(EntitySpawnEvent.class, this::spawned);
    events.addListener(InstanceChunkUnloadEvent.class, event -> unloading(event.getChunk()));
  }

  private synchronized void spawned(EntitySpawnEvent event) {
    // A subclass is the game's own kind of entity, which could not be made again.
    if (event.getEntity() instanceof ItemEntity entity
        && entity.getClass() == ItemEntity.class
        && dimensions.of(event.getSpawnInstance()) != null) {
      live.putIfAbsent(entity, new Live(entity.getUuid().toString()));
    }
  }

  /** Minestom is about to remove the chunk's entities, whose records must stay. */
  private synchronized void unloading(Chunk chunk) {
    Dimension dimension = dimensions.of(chunk.getInstance());
    if (dimension != null) {
      Column.Key key = new Column.Key(dimension.number, chunk.getChunkX(), chunk.getChunkZ());
      live.entrySet()
          .removeIf(
              entry -> {
                Live item = entry.getValue();
                return !look(entry.getKey(), item, key.equals(item.column))
                    || key.equals(item.column);
              });
    }
  }

  /** Notes what is new about an item, and returns false if it is gone. */
  @SuppressWarnings("ReferenceEquality") // Stacks are immutable, and comparing them is slow.
  private boolean look(ItemEntity entity, Live item, boolean position) {
    Dimension dimension = entity.isRemoved() ? null : dimensions.of(entity.getInstance());
    if (dimension == null) {
      unsaved.put(item.id, Optional.empty());
      return false;
    }
    Pos at = entity.getPosition();
    ItemStack stack = entity.getItemStack();
    Column.Key column = new Column.Key(dimension.number, at.chunkX(), at.chunkZ());
    boolean moved = (position || entity.isOnGround()) && !at.equals(item.at);
    if (stack != item.stack || !column.equals(item.column) || moved) {
      item.stack = stack;
      item.column = column;
      item.at = at;
      unsaved.put(
          item.id, stack.isAir() ? Optional.empty() : Optional.of(save(stack, dimension, at)));
    }
    return true;
  }

  private static Saved save(ItemStack stack, Dimension dimension, Pos at) {
    Item item = Stacks.save(stack);
    // Within the height of the column that will be read for it.
    var type = dimension.instance.getCachedDimensionType();
    double y = Math.clamp(at.y(), type.minY(), type.maxY() - 0.5);
    return new Saved(item.name(), item.count(), item.data(), dimension.number, at.x(), y, at.z());
  }

  synchronized void writeTo(TickChanges changes, boolean positions) {
    live.entrySet().removeIf(entry -> !look(entry.getKey(), entry.getValue(), positions));
    for (Map.Entry<String, Optional<Saved>> entry : unsaved.entrySet()) {
      String id = entry.getKey();
      Optional<Saved> write = entry.getValue();
      // A deletion never waits: the stack is in an inventory now, and would be there twice.
      if (write.isEmpty()) {
        changes.attempt(() -> changes.by(Actor.SERVER.name()).delete(TYPE, id));
      } else if (changes.fullness() < FULLNESS) {
        changes.attempt(() -> changes.by(Actor.SERVER.name()).put(TYPE, id, write.get()));
      } else {
        continue;
      }
      changes.afterCommit(() -> committed(id, write));
    }
  }

  private synchronized void committed(String id, Optional<Saved> write) {
    unsaved.remove(id, write);
  }

  synchronized boolean hasUnsaved() {
    return !unsaved.isEmpty();
  }

  synchronized void forgetUnsaved() {
    live.keySet().removeIf(ItemEntity::isRemoved);
    unsaved.clear();
  }

  synchronized Unsaved unsaved() {
    Set<String> ids = new HashSet<>();
    live.values().forEach(item -> ids.add(item.id));
    return new Unsaved(new HashMap<>(unsaved), ids);
  }

  /** Has a loaded chunk's items spawned when the tick ends. */
  void arrive(Dimension dimension, Chunk chunk, Map<String, Saved> items) {
    items.forEach(
        (id, saved) ->
            Stacks.load(new Item(saved.item(), saved.count(), saved.data()))
                .ifPresent(stack -> arrivals.add(() -> spawn(dimension, chunk, id, saved, stack))));
  }

  /** Replaces the entities of records that have changed behind the game's back. It reads. */
  void reload(World world, Set<RecordKey> records) {
    Map<String, Optional<Saved>> changed = new HashMap<>();
    records.stream()
        .filter(key -> key.type().equals(TYPE.name()))
        .forEach(key -> changed.put(key.id(), world.get(TYPE, key.id())));
    forget(changed.keySet());
    changed.forEach((id, now) -> now.ifPresent(saved -> arriveIfLoaded(id, saved)));
  }

  private synchronized void forget(Set<String> ids) {
    unsaved.keySet().removeAll(ids);
    for (ItemEntity entity : List.copyOf(live.keySet())) {
      if (ids.contains(Objects.requireNonNull(live.get(entity)).id)) {
        live.remove(entity);
        arrivals.add(entity::remove);
      }
    }
  }

  private void arriveIfLoaded(String id, Saved saved) {
    Dimension dimension = dimensions.get(saved.dimension());
    Chunk chunk = dimension == null ? null : dimension.instance.getChunkAt(saved.x(), saved.z());
    if (dimension != null && chunk != null) {
      arrive(dimension, chunk, Map.of(id, saved));
    }
  }

  void spawnArrivals() {
    for (Runnable spawn = arrivals.poll(); spawn != null; spawn = arrivals.poll()) {
      spawn.run();
    }
  }

  private void spawn(Dimension dimension, Chunk chunk, String id, Saved saved, ItemStack stack) {
    if (!chunk.isLoaded()) {
      return;
    }
    ItemEntity entity = new ItemEntity(stack);
    Live item = new Live(id);
    item.stack = stack;
    item.at = new Pos(saved.x(), saved.y(), saved.z());
    item.column = new Column.Key(dimension.number, chunk.getChunkX(), chunk.getChunkZ());
    // Null if a listener cancels it; the record then stays.
    if (entity.setInstance(dimension.instance, item.at) != null) {
      synchronized (this) {
        live.put(entity, item);
      }
    }
  }

  /** An entity's record, and what it last held. */
  private static final class Live {
    final String id;
    @Nullable ItemStack stack;
    @Nullable Pos at;
    Column.@Nullable Key column;

    Live(String id) {
      this.id = id;
    }
  }
}
