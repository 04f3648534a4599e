package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.DirtySet;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.ManualClock;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipe of docs/entities.md, played at random against a model. */
class EntitiesPageTest {
  private static final int COLUMNS = 4;

  record Mob(String kind, Position at, int health) {}

  static final class Mobs {
    static final RecordType<Mob> TYPE = RecordType.json("mob", 1, Mob.class).withPosition(Mob::at);

    final Map<String, Mob> live = new HashMap<>();
    private final World world;
    private final DirtySet<Mob> dirty;

    Mobs(World world) {
      this.world = world;
      dirty = world.dirtySet(TYPE);
    }

    void load(Box column) {
      world.repository(TYPE).in(column).forEach(live::putIfAbsent);
    }

    /** A mob was spawned, was hurt or picked something up. */
    void change(String id, Mob mob) {
      live.put(id, mob);
      dirty.markChanged(id, () -> mob);
    }

    void move(String id, Position to) {
      Mob mob = live.compute(id, (same, old) -> new Mob(old.kind(), to, old.health()));
      dirty.markMoved(id, () -> mob);
    }

    void kill(String id) {
      live.remove(id);
      dirty.markDeleted(id);
    }

    /** Adds the mobs to the change that holds the tick's blocks and inventories. */
    void endTick(Change tick, List<Box> unloading) {
      for (Box column : unloading) {
        dirty.drainInto(tick, column);
        live.values().removeIf(mob -> column.contains(mob.at().block()));
      }
      dirty.drainInto(tick);
      tick.commit();
    }
  }

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private final WorldOptions options = WorldOptions.defaults().withClock(clock).withBackups(false);

  @Test
  void everyMobIsWhereItWasLeft_acrossUnloadsAndClosing() {
    Random random = new Random(11);
    Map<String, Mob> model = new TreeMap<>();
    Set<Integer> loaded = new TreeSet<>();
    try (World world = Worlds.open(folder, options)) {
      Mobs mobs = new Mobs(world);
      for (int tick = 0; tick < 600; tick++) {
        clock.advance(Duration.ofMillis(50));
        int toggled = random.nextInt(COLUMNS);
        boolean unloading = !loaded.add(toggled);
        if (!unloading) {
          mobs.load(column(toggled));
        }
        List<Integer> open = List.copyOf(loaded);
        Supplier<Position> anywhere =
            () ->
                Position.of(
                    16 * (open.get(random.nextInt(open.size())) + random.nextDouble()), 64, 3);
        Map<String, Mob> expected = new TreeMap<>(model);
        expected.values().removeIf(mob -> !loaded.contains(mob.at().block().x() >> 4));
        assertThat(mobs.live).as("tick %d", tick).isEqualTo(expected);

        mobs.change("m" + tick, new Mob("pig", anywhere.get(), 10));
        for (String id : expected.keySet()) {
          int dice = random.nextInt(20);
          if (dice == 0) {
            mobs.kill(id);
            model.remove(id);
          } else if (dice < 8) {
            mobs.move(id, anywhere.get());
          }
        }
        model.putAll(mobs.live);
        mobs.endTick(world.change("world"), unloading ? List.of(column(toggled)) : List.of());
        if (unloading) {
          loaded.remove(toggled);
        }
      }
    }
    try (World world = Worlds.open(folder, options)) {
      assertThat(world.repository(Mobs.TYPE).scan(null, 1000)).isNotEmpty().isEqualTo(model);
    }
  }

  @Test
  void motionIsSavedInEvenSlicesWithinASecond_andAllElseWithItsTick() {
    try (World world = Worlds.open(folder, options)) {
      Mobs mobs = new Mobs(world);
      for (int i = 0; i < 180; i++) {
        mobs.change("m" + i, new Mob("pig", Position.of(0, 64, 0), 10));
      }
      mobs.endTick(world.change("world"), List.of());
      for (int tick = 1; tick <= 40; tick++) {
        clock.advance(Duration.ofMillis(50));
        for (int i = 0; i < 180; i++) {
          mobs.move("m" + i, Position.of(tick, 64, 0));
        }
        mobs.change("hurt", new Mob("pig", Position.of(tick, 64, 0), tick));
        mobs.move("hurt", Position.of(tick, 65, 0));
        mobs.endTick(world.change("world"), List.of());

        Map<String, Mob> saved = new HashMap<>(world.repository(Mobs.TYPE).scan(null, 1000));
        assertThat(saved.remove("hurt")).isEqualTo(mobs.live.get("hurt"));
        int now = tick;
        assertThat(saved.values()).allMatch(mob -> now - mob.at().x() < 19);
        assertThat(saved.values()).filteredOn(mob -> mob.at().x() == now).hasSizeBetween(1, 20);
      }
    }
  }

  private static Box column(int x) {
    return Box.column(x, 0, 0, 127);
  }
}
