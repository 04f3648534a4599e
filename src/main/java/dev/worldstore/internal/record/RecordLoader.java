package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordKey;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.StoredUnknowns.Held;
import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.UnknownField;
import dev.worldstore.internal.record.json.UnknownFields;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one world's stored records into today's values: upgrade steps, defaults, item renames, then
 * the type's check.
 */
public final class RecordLoader {
  public static final Comparator<String> ID_ORDER =
      Comparator.comparing(id -> new RecordKey("", id));

  private static final int NAMES_SHOWN = 10;

  private final Supplier<Map<String, String>> itemAliases;
  private final Consumer<Warning> warnings;
  private final StoredUnknowns unknowns = new StoredUnknowns();
  private final BlindPuts blindPuts = new BlindPuts(this);
  private final Set<String> noticesGiven = ConcurrentHashMap.newKeySet();

  public RecordLoader(Supplier<Map<String, String>> itemAliases, Consumer<Warning> warnings) {
    this.itemAliases = itemAliases;
    this.warnings = warnings;
  }

  /** Learns of a type, or refuses it if its item catalog has a name that is renamed. */
  public void register(RecordDefinition<?> type) {
    PlayerRecords.refuseOldItems(type, itemAliases.get());
    blindPuts.register(type);
  }

  public BlindPuts blindPuts() {
    return blindPuts;
  }

  public StoredUnknowns unknowns() {
    return unknowns;
  }

  /** Decodes a record as it stands in the world now, and remembers its unknown fields. */
  public <T> T load(RecordDefinition<T> type, StoredRecord record) {
    FieldNotes found = new FieldNotes();
    T value = decode(type, record, found);
    if (type.isJson()) {
      unknowns.loaded(
          record.key(), value, Held.of(type, value, UnknownFields.of(value), found.unknown()));
    }
    giveNotices(record.key(), found);
    return value;
  }

  private void giveNotices(RecordKey key, FieldNotes found) {
    for (String notice : found.notices()) {
      if (noticesGiven.add(notice)) {
        warn(Warning.Kind.UNKNOWN_FIELDS, key, notice, null);
      }
    }
  }

  public <T> Optional<T> loadIfAny(RecordDefinition<T> type, @Nullable StoredRecord record) {
    return record == null ? Optional.empty() : Optional.of(load(type, record));
  }

  /** Loads those of the records that are of the type, and warns of each that it cannot. */
  public <T> SortedMap<String, T> byId(RecordDefinition<T> type, List<StoredRecord> records) {
    return loadAll(type, records, record -> record.key().id(), new TreeMap<>(ID_ORDER));
  }

  /** As {@link #byId}, for the records that are attached to blocks. */
  public <T> Map<BlockPos, T> byBlock(RecordDefinition<T> type, List<StoredRecord> records) {
    return loadAll(type, records, StoredRecord::attachedTo, new LinkedHashMap<>());
  }

  private <K, T, M extends Map<K, T>> M loadAll(
      RecordDefinition<T> type,
      List<StoredRecord> records,
      Function<StoredRecord, @Nullable K> keyOf,
      M values) {
    for (StoredRecord record : records) {
      K key = keyOf.apply(record);
      if (key != null && record.key().type().equals(type.name())) {
        loadOrWarn(type, record).ifPresent(value -> values.put(key, value));
      }
    }
    return values;
  }

  /** As {@link #load}, but warns of a record that cannot be loaded, and leaves it out. */
  public <T> Optional<T> loadOrWarn(RecordDefinition<T> type, StoredRecord record) {
    try {
      return Optional.of(load(type, record));
    } catch (WorldStoreException.Invalid e) {
      warn(
          Warning.Kind.RECORD_SKIPPED,
          record.key(),
          "A record was left out of an answer, and stays as it is stored. " + e.getMessage(),
          e);
      return Optional.empty();
    }
  }

  /** Decodes a record that need not be the current one, such as one from history. */
  public <T> T decode(RecordDefinition<T> type, StoredRecord record) {
    return decode(type, record, new FieldNotes());
  }

  /** Returns the unknown fields of a record. One that cannot be loaded counts as having none. */
  public <T> Held unknownFieldsOf(RecordDefinition<T> type, StoredRecord record) {
    FieldNotes found = new FieldNotes();
    try {
      T value = decode(type, record, found);
      giveNotices(record.key(), found);
      return Held.of(type, value, UnknownFields.of(value), found.unknown());
    } catch (WorldStoreException.Invalid unreadable) {
      return Held.NONE;
    }
  }

  /** Warns that a record was saved without some unknown fields, if there are any. */
  public void warnOfLoss(RecordKey key, List<UnknownField> lost, String why) {
    if (!lost.isEmpty()) {
      List<String> names =
          lost.stream().map(UnknownField::name).distinct().limit(NAMES_SHOWN).toList();
      String message =
          "Record %s was saved without its unknown fields %s, because %s"
              .formatted(key, names, why);
      warn(Warning.Kind.UNKNOWN_FIELDS, key, message, null);
    }
  }

  void warn(Warning.Kind kind, @Nullable RecordKey key, String message, @Nullable Throwable cause) {
    warnings.accept(new Warning(kind, message, cause, key));
  }

  private <T> T decode(RecordDefinition<T> type, StoredRecord record, FieldNotes found) {
    try {
      Map<String, String> aliases = itemAliases.get();
      byte[] bytes =
          ItemRenames.inStacks(type, type.evolution().apply(record, type.version()), aliases);
      T value =
          type.codec() instanceof JsonFormat<T> json
              ? json.decode(bytes, found)
              : requireNonNull(type.codec().decode(bytes.clone()), "its value is null");
      if (!aliases.isEmpty()) {
        value = ItemRenames.apply(type, value, aliases, !found.unknown().isEmpty());
      }
      type.traits().check().accept(value);
      return value;
    } catch (IOException | RuntimeException | LinkageError e) {
      // A class that a removed mod should have brought shows as a LinkageError.
      throw new WorldStoreException.Invalid(
          "Record " + record.key() + " cannot be loaded: " + RecordMapper.reason(e), e);
    }
  }

  /** Refuses to put a type's record over one that a later version saved. */
  public static void requireNotNewer(RecordDefinition<?> type, StoredRecord stored) {
    if (stored.version() > type.version()) {
      throw new WorldStoreException.Invalid(
          "Record "
              + stored.key()
              + " cannot be replaced: "
              + Evolution.newer(stored, type.version())
              + ". To replace it anyway, delete it first");
    }
  }
}
