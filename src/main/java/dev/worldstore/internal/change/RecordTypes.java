package dev.worldstore.internal.change;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.util.Threads;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The record types that a world has been used with in this run. */
public final class RecordTypes {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final Comparator<String> ID_ORDER =
      Comparator.comparing(id -> new RecordKey("", id));

  private final Access access;
  private final RecordReads reads;
  private final RecordLoader loader;
  private final IndexBuilder indexes;
  private final EditedRecords edited;
  private final Runnable warmQueries;
  private final Map<String, RecordDefinition<?>> byName = new ConcurrentHashMap<>();

  /** Registered while the world took no commits, so their indexes may not be built. */
  private final Set<String> unchecked = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean warmed = new AtomicBoolean();

  public RecordTypes(
      Access access,
      RecordReads reads,
      RecordLoader loader,
      IndexBuilder indexes,
      EditedRecords edited,
      Runnable warmQueries) {
    this.access = access;
    this.reads = reads;
    this.loader = loader;
    this.indexes = indexes;
    this.edited = edited;
    this.warmQueries = warmQueries;
  }

  /** Starts a draft's reads and writes of records. */
  RecordChanges changesOf(Draft draft) {
    return new RecordChanges(draft, reads, loader);
  }

  /** Returns a type's definition, and registers it if this is its first use. */
  @SuppressWarnings("ReferenceEquality") // The usual case, and the quick one.
  public <T> RecordDefinition<T> use(RecordType<T> type) {
    RecordDefinition<T> definition = RecordDefinition.of(type);
    RecordDefinition<?> known = byName.get(definition.name());
    if (known == null) {
      known = register(definition);
    }
    if (known != definition && !known.savesAs(definition)) {
      throw new WorldStoreException.Invalid(
          "Record type '"
              + definition.name()
              + "' is registered twice, as "
              + known
              + " and as "
              + definition);
    }
    checkIndexes(definition);
    return definition;
  }

  private synchronized RecordDefinition<?> register(RecordDefinition<?> type) {
    RecordDefinition<?> known = byName.get(type.name());
    if (known != null) {
      return known;
    }
    access.requireOpen();
    loader.register(type);
    if (access.takesCommits()) {
      edited.reconcile(type);
      indexes.buildIfNew(type);
    } else {
      unchecked.add(type.name());
    }
    byName.put(type.name(), type);
    if (access.isWritable()) {
      warm(type);
    }
    return type;
  }

  /** Builds what registering could not, before a put notes the type's indexes as whole. */
  private void checkIndexes(RecordDefinition<?> type) {
    if (unchecked.contains(type.name()) && access.takesCommits()) {
      synchronized (this) {
        edited.reconcile(type);
        indexes.buildIfNew(type);
        unchecked.remove(type.name());
      }
    }
  }

  /** Has each type's indexes checked at its next use, because older records have come back. */
  public void recheck() {
    unchecked.addAll(byName.keySet());
  }

  /** Returns the type that is registered under a name, if one is. */
  public @Nullable RecordDefinition<?> registered(String name) {
    return byName.get(name);
  }

  public List<RecordType<?>> all() {
    return List.copyOf(new TreeMap<>(byName).values());
  }

  /** Returns the query for a key in an index, or refuses if the index could not be built. */
  public RecordQuery byIndex(RecordDefinition<?> type, String index, String key) {
    RecordQuery query = type.byIndex(index, key);
    checkIndexes(type);
    if (!indexes.isCurrent(type)) {
      throw new WorldStoreException.ReadOnly(
          "The indexes of record type '"
              + type.name()
              + "' are not built, and the world takes no commits");
    }
    return query;
  }

  public <T> T decode(RecordDefinition<T> type, StoredRecord record) {
    return loader.load(type, record);
  }

  public <T> Optional<T> decodeIfAny(RecordDefinition<T> type, @Nullable StoredRecord record) {
    return record == null ? Optional.empty() : Optional.of(decode(type, record));
  }

  /**
   * Returns a page of a query. Records that cannot be loaded do not count towards its limit, so a
   * short page still means the end.
   */
  public <T> SortedMap<String, T> page(
      RecordDefinition<T> type, RecordQuery query, @Nullable RecordKey after, int limit) {
    Map<StoredRecord, Optional<T>> decoded = new HashMap<>();
    for (int asked = limit; ; ) {
      // Each try reads the whole page again, so that the answer is from one revision.
      List<StoredRecord> records = reads.find(query.paged(after, asked));
      SortedMap<String, T> values = new TreeMap<>(ID_ORDER);
      for (int i = 0; i < records.size() && values.size() < limit; i++) {
        StoredRecord record = records.get(i);
        decoded
            .computeIfAbsent(record, unused -> loader.loadOrWarn(type, record))
            .ifPresent(value -> values.put(record.key().id(), value));
      }
      if (values.size() == limit || records.size() < asked) {
        return values;
      }
      asked = limit + 2 * (asked - values.size());
    }
  }

  /** Decodes those of the records that are of the type, and warns of each that it cannot. */
  public <T> SortedMap<String, T> byId(RecordDefinition<T> type, List<StoredRecord> records) {
    SortedMap<String, T> values = new TreeMap<>(ID_ORDER);
    for (StoredRecord record : records) {
      if (record.key().type().equals(type.name())) {
        loader.loadOrWarn(type, record).ifPresent(value -> values.put(record.key().id(), value));
      }
    }
    return values;
  }

  /** Decodes those of the records that are of the type and attached to blocks. */
  public <T> Map<BlockPos, T> byBlock(RecordDefinition<T> type, List<StoredRecord> records) {
    Map<BlockPos, T> values = new LinkedHashMap<>();
    for (StoredRecord record : records) {
      BlockPos block = record.attachedTo();
      if (block != null && record.key().type().equals(type.name())) {
        loader.loadOrWarn(type, record).ifPresent(value -> values.put(block, value));
      }
    }
    return values;
  }

  /** Loads Jackson and jOOQ in the background, so that no tick pays for their first use. */
  private void warm(RecordDefinition<?> type) {
    boolean first = warmed.compareAndSet(false, true);
    Threads.MAINTENANCE.execute(
        () -> {
          try {
            type.warm();
            if (first) {
              warmQueries.run();
            }
          } catch (RuntimeException e) {
            LOG.debug("Warming up failed; the first real use will say why", e);
          }
        });
  }
}
