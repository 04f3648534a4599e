package dev.worldstore.internal.change;

import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.util.Threads;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The record types that a world has been used with in this run. */
public final class RecordTypes {

  private final Access access;
  private final RecordReads reads;
  private final RecordLoader loader;
  private final IndexBuilder indexes;
  private final EditedRecords edited;
  private final Runnable warmQueries;
  private final Map<String, RecordDefinition<?>> byName = new ConcurrentHashMap<>();

  /** The types whose indexes may be missing. They are built once the world takes commits. */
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
    unchecked.add(type.name());
    checkIndexes(type);
    byName.put(type.name(), type);
    if (access.isWritable()) {
      warm(type);
    }
    return type;
  }

  /** Builds indexes that are still missing, before a put marks them as complete in the metadata. */
  private void checkIndexes(RecordDefinition<?> type) {
    if (unchecked.contains(type.name()) && access.takesCommits()) {
      synchronized (this) {
        edited.reconcile(type);
        indexes.buildIfNew(type);
        unchecked.remove(type.name());
      }
    }
  }

  /** Notes that older records have come back, so each type checks its indexes at its next use. */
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

  public RecordLoader loader() {
    return loader;
  }

  /** Loads Jackson and jOOQ in the background, so that no tick pays for their first use. */
  private void warm(RecordDefinition<?> type) {
    boolean first = warmed.compareAndSet(false, true);
    Threads.warm(
        () -> {
          type.warm();
          if (first) {
            warmQueries.run();
          }
        });
  }

  /** Starts to load what some types need, before there is a world to register them with. */
  public static void warmAhead(List<RecordType<?>> types) {
    if (!types.isEmpty()) {
      Threads.warm(() -> types.forEach(type -> RecordDefinition.of(type).warm()));
    }
  }

  /** Does the same for a game that names no types. Any type loads most of what the others need. */
  public static void warmForAny() {
    Threads.warm(() -> RecordDefinition.of(Player.TYPE).warm());
  }
}
