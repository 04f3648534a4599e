package dev.worldstore.internal.record;

import dev.worldstore.RecordKey;
import dev.worldstore.Warning;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.util.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Warns of the unknown fields in rows that a put replaced without reading them. The writer picks
 * out the rows that lost a name. Only loading such a row tells whether its class knew that name,
 * and loading runs the game's code, so another thread does it.
 */
public final class BlindPuts {
  private static final long MAX_BYTES = 16 << 20;

  private final RecordLoader loader;
  private final Map<String, RecordDefinition<?>> types = new ConcurrentHashMap<>();
  private final Map<RecordKey, StoredRecord> waiting = new ConcurrentHashMap<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final AtomicLong skipped = new AtomicLong();
  private final AtomicBoolean scheduled = new AtomicBoolean();

  BlindPuts(RecordLoader loader) {
    this.loader = loader;
  }

  void register(RecordDefinition<?> type) {
    types.put(type.name(), type);
  }

  /** Called by the writer when a record replaces another. */
  public void replacing(StoredRecord old, StoredRecord now) {
    if (!now.isBlindPut()
        || old.isBlindPut()
        || !old.isJson()
        || JsonTrees.hasAllNamesOf(now.value(), old.value())) {
      return;
    }
    if (waitingBytes.get() > MAX_BYTES) {
      skipped.incrementAndGet();
    } else if (waiting.putIfAbsent(old.key(), old) == null) {
      waitingBytes.addAndGet(old.weight());
    }
  }

  /** Checks the rows that wait, in the background. */
  public void checkSoon() {
    if ((!waiting.isEmpty() || skipped.get() > 0) && scheduled.compareAndSet(false, true)) {
      Threads.MAINTENANCE.execute(this::checkNow);
    }
  }

  /** Checks the rows that wait, on this thread. */
  public void checkNow() {
    scheduled.set(false);
    for (RecordKey key : List.copyOf(waiting.keySet())) {
      StoredRecord row = waiting.remove(key);
      RecordDefinition<?> type = types.get(key.type());
      if (row != null) {
        waitingBytes.addAndGet(-row.weight());
        if (type != null) {
          loader.warnOfLoss(
              key, loader.unknownFieldsOf(type, row).all(), "it was put without being loaded");
        }
      }
    }
    long unchecked = skipped.getAndSet(0);
    if (unchecked > 0) {
      loader.warn(
          Warning.Kind.UNKNOWN_FIELDS,
          null,
          unchecked
              + " records were put without being loaded, too quickly to check them, and may have"
              + " lost unknown fields",
          null);
    }
  }
}
