package dev.worldstore.testkit;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Loads and saves each record with today's classes, so that a comparison shows what the game sees.
 */
final class Resave {
  private static final int PAGE = 32;

  private Resave() {}

  /** Returns why each record that failed did so. Those of unregistered types are left alone. */
  static List<String> all(World world) {
    Map<String, RecordType<?>> types = new HashMap<>();
    world.recordTypes().forEach(type -> types.put(type.name(), type));
    List<String> failures = new ArrayList<>();
    for (List<RawRecord> page = world.rawRecords(null, PAGE);
        !page.isEmpty();
        page = world.rawRecords(page.get(page.size() - 1).key(), PAGE)) {
      for (RawRecord record : page) {
        RecordType<?> type = types.get(record.key().type());
        try {
          if (type != null) {
            resave(world, type, record);
          }
        } catch (WorldStoreException.Invalid | WorldStoreException.AlreadyExists e) {
          failures.add(String.valueOf(e.getMessage()));
        }
      }
    }
    world.flush();
    return failures;
  }

  private static <T> void resave(World world, RecordType<T> type, RawRecord record) {
    Change change = world.change("testkit");
    T value = change.get(type, record.key().id()).orElseThrow();
    BlockPos block = record.attachedTo();
    if (block != null) {
      change.attach(type, block, value);
    } else {
      change.put(type, record.key().id(), value);
    }
    change.commit();
  }
}
