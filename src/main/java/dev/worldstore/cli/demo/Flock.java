package dev.worldstore.cli.demo;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Sheep that wander along a strip of chunks, of which only a few are loaded at a time. */
final class Flock {
  record Sheep(Position at) {}

  static final RecordType<Sheep> TYPE =
      RecordType.json("sheep", 1, Sheep.class).withPosition(Sheep::at);

  /** How many sheep there should be. It is saved with each birth and death. */
  static final Property<Long> HEAD_COUNT = Property.ofLong("sheep");

  private static final int COLUMNS = 6;
  private static final int LOADED = 3;
  private static final int SHEEP_A_COLUMN = 8;

  private final World world;
  private final Hills hills;
  private final DirtySet<Sheep> dirty;
  private final Map<String, Sheep> live = new TreeMap<>();
  private final Deque<Box> loaded = new ArrayDeque<>();
  private final Random random = new Random(1);
  private long headCount;
  private int ticks;

  Flock(World world, Hills hills) {
    this.world = world;
    this.hills = hills;
    dirty = world.dirtySet(TYPE);
    Change change = world.change("server");
    for (int column = 0; column < COLUMNS; column++) {
      for (int i = 0; i < SHEEP_A_COLUMN; i++) {
        bear(change, 16 * column + random.nextDouble(16));
      }
    }
    dirty.drainInto(change);
    change.commit();
    live.clear();
    IntStream.range(0, LOADED).forEach(this::load);
  }

  /** Plays a tick. Once a second a sheep dies, a lamb is born, and the view moves on by a chunk. */
  void tick() {
    Change change = world.change("server");
    live.replaceAll(this::wander);
    boolean newSecond = ++ticks % Game.TICKS_A_SECOND == 0;
    if (newSecond) {
      live.keySet().stream().findFirst().ifPresent(id -> kill(change, id));
      bear(change, loaded.getLast().minX() + random.nextDouble(16));
      Box leaving = loaded.removeFirst();
      dirty.drainInto(change, leaving);
      live.values().removeIf(sheep -> leaving.contains(sheep.at().block()));
    }
    dirty.drainInto(change);
    change.commit();
    if (newSecond) {
      load((ticks / Game.TICKS_A_SECOND + LOADED - 1) % COLUMNS);
    }
  }

  private void load(int column) {
    Box box = Box.column(column, 0, 0, 255);
    loaded.add(box);
    world.readArea(box).records(TYPE).forEach(live::putIfAbsent);
  }

  private Sheep wander(String id, Sheep sheep) {
    Sheep moved = standingAt(sheep.at().x() + random.nextDouble(-0.3, 0.3), sheep.at().z());
    if (loaded.stream().noneMatch(box -> box.contains(moved.at().block()))) {
      return sheep;
    }
    dirty.markMoved(id, () -> moved);
    return moved;
  }

  private void bear(Change change, double x) {
    String id = "sheep-" + world.newId();
    Sheep lamb = standingAt(x, random.nextDouble(16));
    live.put(id, lamb);
    dirty.markChanged(id, () -> lamb);
    change.set(HEAD_COUNT, ++headCount);
  }

  private void kill(Change change, String id) {
    live.remove(id);
    dirty.markDeleted(id);
    change.set(HEAD_COUNT, --headCount);
  }

  private Sheep standingAt(double x, double z) {
    return new Sheep(Position.of(x, hills.height((int) Math.floor(x), (int) Math.floor(z)) + 1, z));
  }
}
