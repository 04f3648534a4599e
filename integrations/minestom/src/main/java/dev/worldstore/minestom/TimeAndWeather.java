package dev.worldstore.minestom;

import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.instance.Clock;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.Weather;

/** An instance's age, clocks and weather, as one record. */
final class TimeAndWeather {
  record SavedClock(long time, float rate, boolean paused) {}

  record Saved(long age, Map<String, SavedClock> clocks, float rain, float thunder) {}

  static final RecordType<Saved> TYPE = RecordType.json("minestom_time", 1, Saved.class);

  private static final RecordType<NbtRecord> LEVEL =
      RecordType.json("minecraft_level", 1, NbtRecord.class);

  /** Time that merely passes is saved this often, so that an idle server hardly writes. */
  private static final int IDLE_TICKS = 1200;

  private final Instance instance;
  private final String id;
  private final Map<String, Clock> clocks = new TreeMap<>();
  private volatile Saved saved;

  /** Gives the instance what the world has, which blocks. */
  TimeAndWeather(World world, int dimension, Instance instance) {
    this.instance = instance;
    id = String.valueOf(dimension);
    instance
        .createTimePacket()
        .clocks()
        .keySet()
        .forEach(key -> clocks.put(key.name(), instance.clock(key)));
    Optional<Saved> record = world.get(TYPE, id);
    if (record.isPresent()) {
      restore(record.get());
    } else if (dimension == 0) {
      world.get(LEVEL, "level.dat").ifPresent(file -> restore(file.toNbt().getCompound("Data")));
    }
    saved = now();
  }

  /** Takes a record that a return to a save point has brought back, if it is this instance's. */
  void replace(String recordId, Saved record) {
    if (recordId.equals(id)) {
      restore(record);
      saved = record;
    }
  }

  private void restore(Saved record) {
    instance.setWorldAge(record.age);
    instance.setWeather(new Weather(record.rain, record.thunder), 1);
    record.clocks.forEach(
        (name, state) -> {
          Clock clock = clocks.get(name);
          if (clock != null) {
            clock.time(state.time);
            clock.rate(state.rate);
            if (state.paused) {
              clock.pause();
            } else {
              clock.resume();
            }
          }
        });
  }

  private void restore(CompoundBinaryTag level) {
    instance.setWorldAge(level.getLong("Time"));
    instance.setTime(level.getLong("DayTime", instance.getTime()));
    if (level.getBoolean("raining")) {
      instance.setWeather(level.getBoolean("thundering") ? Weather.THUNDER : Weather.RAIN, 1);
    }
  }

  private Saved now() {
    Map<String, SavedClock> states = new TreeMap<>();
    clocks.forEach(
        (name, clock) ->
            states.put(name, new SavedClock(clock.time(), clock.rate(), clock.paused())));
    Weather weather = instance.getWeather();
    return new Saved(instance.getWorldAge(), states, weather.rainLevel(), weather.thunderLevel());
  }

  /** Writes what the game has set, and time that has merely passed only if {@code exactly}. */
  void writeTo(TickChanges changes, boolean exactly) {
    Saved now = now();
    if (exactly ? !now.equals(saved) : !followsFrom(saved, now)) {
      changes.attempt(() -> changes.byServer().put(TYPE, id, now));
      changes.afterCommit(() -> saved = now);
    }
  }

  private static boolean followsFrom(Saved old, Saved now) {
    long ticks = now.age - old.age;
    if (ticks < 0 || ticks >= IDLE_TICKS || now.rain != old.rain || now.thunder != old.thunder) {
      return false;
    }
    for (Map.Entry<String, SavedClock> entry : now.clocks.entrySet()) {
      SavedClock clock = entry.getValue();
      SavedClock before = old.clocks.getOrDefault(entry.getKey(), clock);
      double passed = clock.paused ? 0 : (double) clock.rate * ticks;
      if (clock.rate != before.rate
          || clock.paused != before.paused
          || Math.abs((double) (clock.time - before.time) - passed) > 1) {
        return false;
      }
    }
    return true;
  }
}
