package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.json.Findings;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one world's stored records into today's values: upgrade steps, defaults, item renames, then
 * the type's check.
 *
 * <p>It remembers only which types had unknown fields. Their puts ask the writer, which reads the
 * stored record anyway, to carry those fields over. So a put does no I/O, memory does not grow with
 * the records loaded, and the fields of a deleted record never come back.
 */
public final class RecordLoader {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");

  private final Supplier<Map<String, String>> itemAliases;
  private final Set<String> typesWithUnknownFields = ConcurrentHashMap.newKeySet();

  public RecordLoader(Supplier<Map<String, String>> itemAliases) {
    this.itemAliases = itemAliases;
  }

  public <T> T decode(RecordDefinition<T> type, StoredRecord record) {
    try {
      Set<String> skipped = new HashSet<>();
      T value = value(type, type.evolution().apply(record, type.version()), skipped);
      if (!skipped.isEmpty()) {
        typesWithUnknownFields.add(type.name());
      }
      type.traits().check().accept(value);
      return value;
    } catch (IOException | RuntimeException e) {
      throw new WorldStoreException.Invalid(
          "Record " + record.key() + " cannot be loaded: " + RecordMapper.reason(e), e);
    }
  }

  /** Returns a record that, when it is saved, keeps the unknown fields of the one it replaces. */
  public StoredRecord keepingUnknownFields(RecordDefinition<?> type, StoredRecord record) {
    return typesWithUnknownFields.contains(type.name())
        ? record.completedBy(stored -> carry(type, stored, record))
        : record;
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

  private <T> T value(RecordDefinition<T> type, byte[] bytes, Set<String> skipped)
      throws IOException {
    Findings found = new Findings();
    T value =
        requireNonNull(
            type.codec() instanceof JsonFormat<T> json
                ? json.decode(bytes, found)
                : type.codec().decode(bytes),
            "its value is null");
    found.unknown().forEach(field -> skipped.add(field.name()));
    Map<String, String> aliases = itemAliases.get();
    return aliases.isEmpty()
        ? value
        : requireNonNull(
            type.traits().items().apply(value, item -> aliases.getOrDefault(item, item)),
            "renaming its items gave null");
  }

  /** Runs on the writer, which may not reject a committed change: the put always stands. */
  private <T> byte[] carry(RecordDefinition<T> type, StoredRecord stored, StoredRecord next) {
    try {
      Set<String> skipped = new HashSet<>();
      byte[] upgraded = type.evolution().apply(stored, type.version());
      T value = value(type, upgraded, skipped);
      byte[] whole =
          skipped.isEmpty()
              ? next.value()
              : GuessedFields.carry(upgraded, type.codec().encode(value), next.value(), skipped);
      Limits.range("Its size with them", whole.length, 0, Limits.RECORD_BYTES);
      return whole;
    } catch (IOException
        | RuntimeException
        | AssertionError
        | LinkageError
        | StackOverflowError e) {
      LOG.warn(
          "Record {} was replaced without any unknown fields that it had: {}",
          next.key(),
          e.toString());
      return next.value();
    }
  }
}
