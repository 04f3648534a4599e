package dev.worldstore.minestom;

import dev.worldstore.Area;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.EntityType;
import org.jspecify.annotations.Nullable;

/**
 * The writes to entities that are not committed yet. Thread-safe.
 *
 * <p>Motion waits in a dirty set, which is drained into the tick's first change. All else is kept
 * here, because it has an actor, and because a chunk that loads must see it.
 */
final class UnsavedEntities {
  /** A record to put, or to delete if it is null. */
  record Write(@Nullable NbtRecord record, String actor) {}

  /** A dropped item as release 1.0.0 saved it. */
  record OldItem(String item, int count, String data, int dimension, double x, double y, double z) {
    Position position() {
      return new Position(dimension, x, y, z);
    }
  }

  static final RecordType<NbtRecord> TYPE = NbtRecord.ENTITY;
  static final RecordType<OldItem> OLD_ITEM =
      RecordType.json("item_entity", 1, OldItem.class).withPosition(OldItem::position);

  private static final double FULLNESS = 0.2;

  private final DirtySet<NbtRecord> motion;
  private final Set<String> moved = new HashSet<>();
  private final Map<String, Write> writes = new LinkedHashMap<>();
  private final Set<String> oldItems = new HashSet<>();

  UnsavedEntities(World world) {
    motion = world.dirtySet(TYPE);
    // Registering warms the codec in the background.
    world.repository(TYPE);
  }

  synchronized void put(String id, @Nullable NbtRecord record, String actor) {
    writes.put(id, new Write(record, actor));
  }

  synchronized void move(String id, EntityState.Snapshot snapshot) {
    Write waiting = writes.get(id);
    if (waiting != null || oldItems.contains(id)) {
      put(id, snapshot.toRecord(), waiting == null ? Actor.SERVER.name() : waiting.actor);
    } else {
      motion.markMoved(id, snapshot::toRecord);
      moved.add(id);
    }
  }

  synchronized void forget(String id) {
    writes.remove(id);
  }

  synchronized boolean hasMoved(String id) {
    return moved.contains(id);
  }

  /** Returns the writes that a read must be laid under. Ask before reading. */
  synchronized Map<String, Write> copy() {
    return new HashMap<>(writes);
  }

  /** Returns the entities of an area, but those that are live. Old items get their new record. */
  Map<String, NbtRecord> in(Area area, Map<String, Write> unsaved, Set<String> live) {
    Map<String, NbtRecord> records = new HashMap<>(area.records(TYPE));
    area.records(OLD_ITEM)
        .forEach(
            (id, item) -> {
              if (!unsaved.containsKey(id) && !live.contains(id)) {
                records.put(id, convert(id, item));
              }
            });
    unsaved.forEach(
        (id, write) -> {
          records.remove(id);
          Position at = write.record == null ? null : write.record.position();
          if (at != null && area.box().contains(at.block())) {
            records.put(id, write.record);
          }
        });
    records.keySet().removeAll(live);
    return records;
  }

  private synchronized NbtRecord convert(String id, OldItem old) {
    CompoundBinaryTag tag =
        EntityClasses.identity(EntityType.ITEM, EntityClasses.uuidOf(id))
            .put("Item", CompoundBinaryTag.empty());
    NbtRecord record =
        new NbtRecord(
            old.position(),
            MinecraftServer.DATA_VERSION,
            "count",
            List.of(new NbtRecord.Stack(0, old.item, old.count, old.data)),
            NbtRecord.of(tag, MinecraftServer.DATA_VERSION).nbt());
    oldItems.add(id);
    put(id, record, Actor.SERVER.name());
    return record;
  }

  synchronized void writeTo(TickChanges changes, boolean allMotion) {
    if (motion.size() > 0) {
      changes.attempt(
          () -> {
            motion.drainInto(changes.byServer());
            if (allMotion) {
              motion.drainInto(changes.byServer(), moved);
            }
          });
    }
    changes.afterCommit(this::motionCommitted);
    writes.forEach(
        (id, write) -> {
          // A deletion or a player's drop never waits, as it goes with a change of an inventory.
          if (write.record == null
              || !write.actor.equals(Actor.SERVER.name())
              || changes.fullness() < FULLNESS) {
            changes.attempt(() -> write(changes.by(write.actor), id, write.record));
            changes.afterCommit(() -> committed(id, write));
          }
        });
  }

  private void write(Change change, String id, @Nullable NbtRecord record) {
    if (record == null) {
      change.delete(TYPE, id);
    } else {
      change.put(TYPE, id, record);
    }
    if (oldItems.contains(id)) {
      change.delete(OLD_ITEM, id);
    }
  }

  /** A mark of earlier motion may still wait, and must not bring the earlier record back. */
  private synchronized void committed(String id, Write write) {
    writes.remove(id, write);
    oldItems.remove(id);
    NbtRecord record = write.record;
    if (moved.remove(id)) {
      if (record == null) {
        motion.markDeleted(id);
      } else {
        motion.markChanged(id, () -> record);
      }
    }
  }

  private synchronized void motionCommitted() {
    if (motion.size() == 0) {
      moved.clear();
    }
  }

  synchronized boolean isEmpty() {
    return writes.isEmpty() && motion.size() == 0;
  }

  synchronized void clear() {
    writes.clear();
  }
}
