package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.World;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import net.minestom.server.instance.block.Block;
import org.jspecify.annotations.Nullable;

/**
 * The last write to each block, container and section's biomes that is not committed yet. It
 * outlives the chunks, so unloading one costs nothing. Thread-safe; its lock is taken after a
 * chunk's.
 */
final class UnsavedBlocks {
  /**
   * A write to one block.
   *
   * @param asGenerated whether it puts back what the generator made
   */
  record Edit(Block block, boolean asGenerated, Actor actor) {}

  /** One column's writes, by cell and by section. */
  record Copy(Map<Integer, Edit> edits, Map<Integer, String[]> biomes) {}

  /** More edits than this, other than by a player's hand, wait for the next tick. */
  static final int BULK_EDITS_A_TICK = 65_536;

  // Below these shares of a change's cap there is still room for a record of the largest size.
  private static final double BULK_FULLNESS = 0.25;
  private static final double BY_HAND_FULLNESS = 0.45;

  private final BlockNames names;
  private final BiomeLines biomeLines;
  private final Map<Column.Key, Int2ObjectLinkedOpenHashMap<Edit>> byHand = new LinkedHashMap<>();
  private final Map<Column.Key, Int2ObjectLinkedOpenHashMap<Edit>> bulk = new LinkedHashMap<>();
  private final Map<Column.Key, Map<Integer, String[]>> biomes = new LinkedHashMap<>();
  private final Map<Column.Key, Map<Integer, Refill>> refills = new LinkedHashMap<>();
  private boolean stopped;

  UnsavedBlocks(BlockNames names, BiomeLines biomeLines) {
    this.names = names;
    this.biomeLines = biomeLines;
  }

  synchronized void set(Column.Key key, int cell, Edit edit) {
    if (stopped) {
      return;
    }
    forgetRefill(key, cell);
    Int2ObjectMap<Edit> other = (edit.actor().byHand() ? bulk : byHand).get(key);
    if (other != null) {
      other.remove(cell);
    }
    (edit.actor().byHand() ? byHand : bulk)
        .computeIfAbsent(key, unused -> new Int2ObjectLinkedOpenHashMap<>(4))
        .put(cell, edit);
  }

  /** Notes a container's new contents. {@code first} has its old ones, in case none are noted. */
  synchronized void refill(
      Column.Key key, int cell, Refill first, Block block, Set<Integer> slots, Actor actor) {
    Edit placed = editAt(byHand, key, cell);
    placed = placed == null ? editAt(bulk, key, cell) : placed;
    if (placed != null) {
      // The block itself is not saved yet, so it is saved with these items in it.
      Actor placer = placed.actor();
      set(
          key,
          cell,
          new Edit(block, false, new Actor(placer.name(), placer.byHand() || actor.byHand())));
    } else if (!stopped) {
      Map<Integer, Refill> column = refills.computeIfAbsent(key, unused -> new HashMap<>());
      column.put(cell, column.getOrDefault(cell, first).then(block, slots, actor));
    }
  }

  private static @Nullable Edit editAt(
      Map<Column.Key, Int2ObjectLinkedOpenHashMap<Edit>> columns, Column.Key key, int cell) {
    return columns.containsKey(key) ? columns.get(key).get(cell) : null;
  }

  private void forgetRefill(Column.Key key, int cell) {
    Map<Integer, Refill> column = refills.get(key);
    if (column != null && column.remove(cell) != null && column.isEmpty()) {
      refills.remove(key);
    }
  }

  synchronized void setBiomes(Column.Key key, int sectionY, String[] section) {
    if (!stopped) {
      biomes.computeIfAbsent(key, unused -> new HashMap<>()).put(sectionY, section);
    }
  }

  synchronized Copy copy(Column.Key key) {
    Map<Integer, Edit> edits = new HashMap<>();
    if (bulk.containsKey(key)) {
      edits.putAll(bulk.get(key));
    }
    if (byHand.containsKey(key)) {
      edits.putAll(byHand.get(key));
    }
    refills
        .getOrDefault(key, Map.of())
        .forEach((cell, refill) -> edits.put(cell, new Edit(refill.after(), false, Actor.SERVER)));
    return new Copy(edits, Map.copyOf(biomes.getOrDefault(key, Map.of())));
  }

  synchronized boolean isEmpty() {
    return byHand.isEmpty() && bulk.isEmpty() && biomes.isEmpty() && refills.isEmpty();
  }

  synchronized void stop() {
    stopped = true;
    clear();
  }

  synchronized void clear() {
    byHand.clear();
    bulk.clear();
    biomes.clear();
    refills.clear();
  }

  /** Adds a tick's worth to the changes and commits them; returns false if the queue is full. */
  synchronized boolean commitWith(TickChanges changes) {
    refills.forEach(
        (key, column) -> column.forEach((cell, each) -> write(changes, key, cell, each)));
    write(byHand, changes, Integer.MAX_VALUE, BY_HAND_FULLNESS);
    write(bulk, changes, BULK_EDITS_A_TICK, BULK_FULLNESS);
    writeBiomes(changes);
    return changes.tryCommit();
  }

  private void write(
      Map<Column.Key, Int2ObjectLinkedOpenHashMap<Edit>> columns,
      TickChanges changes,
      int limit,
      double fullness) {
    int written = 0;
    for (var column : columns.entrySet()) {
      Column.Key key = column.getKey();
      Int2ObjectLinkedOpenHashMap<Edit> edits = column.getValue();
      int before = written;
      for (Int2ObjectMap.Entry<Edit> edit : edits.int2ObjectEntrySet()) {
        if (written == limit || (written > 0 && changes.fullness() > fullness)) {
          break;
        }
        changes.attempt(() -> write(changes, key.block(edit.getIntKey()), edit.getValue()));
        written++;
      }
      int count = written - before;
      if (count < edits.size()) {
        changes.afterCommit(() -> removeFirst(edits, count));
        return;
      }
      changes.afterCommit(() -> columns.remove(key));
    }
  }

  private void write(TickChanges changes, BlockPos at, Edit edit) {
    Change change = changes.by(edit.actor().name());
    int id = edit.asGenerated() ? World.NO_BLOCK : names.idOf(edit.block().stateId());
    change.setBlock(at.dimension(), at.x(), at.y(), at.z(), id);
    if (!edit.asGenerated()) {
      BlockEntities.attach(change, at, edit.block());
    }
  }

  private void write(TickChanges changes, Column.Key key, int cell, Refill refill) {
    if (refill.isByServer() && changes.fullness() > BULK_FULLNESS) {
      return;
    }
    changes.attempt(
        () -> {
          if (refill.generated()) {
            // History can only show what left a chest if it has seen the chest full.
            write(changes, key.block(cell), new Edit(refill.before(), false, Actor.SERVER));
          }
          refill.writeTo(changes, key.block(cell));
        });
    changes.afterCommit(() -> forgetRefill(key, cell));
  }

  private static void removeFirst(Int2ObjectLinkedOpenHashMap<Edit> edits, int count) {
    for (int i = 0; i < count; i++) {
      edits.removeFirst();
    }
  }

  private void writeBiomes(TickChanges changes) {
    if (biomes.isEmpty()) {
      return;
    }
    Change change = changes.byServer();
    for (var column : biomes.entrySet()) {
      if (changes.fullness() > BULK_FULLNESS) {
        break;
      }
      Column.Key key = column.getKey();
      column
          .getValue()
          .forEach(
              (y, section) ->
                  changes.attempt(() -> biomeLines.write(change, key.section(y), section)));
      changes.afterCommit(() -> biomes.remove(key));
    }
    biomeLines.writeNames(change);
  }
}
