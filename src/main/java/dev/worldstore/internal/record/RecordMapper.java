package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.json.FieldNotes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and encodes the game's values; {@link RecordLoader} goes the other way. */
public final class RecordMapper {

  private RecordMapper() {}

  /**
   * Returns a value as it will be saved, and adds the unknown fields that it wrote to {@code
   * notes}. {@code block} is what it is attached to, if anything.
   */
  public static <T> StoredRecord encode(
      RecordDefinition<T> type, String id, T value, @Nullable BlockPos block, FieldNotes notes) {
    RecordKey key = new RecordKey(type.name(), Limits.text("A record id", id, 1, Limits.ID_CHARS));
    byte[] bytes;
    StoredRecord.Links links;
    try {
      type.traits().check().accept(requireNonNull(value, "the value is null"));
      bytes =
          type.codec() instanceof JsonFormat<T> json
              ? json.encode(value, notes)
              : type.codec().encode(value);
      links = links(type, value, block);
    } catch (WorldStoreException.LimitExceeded e) {
      throw new WorldStoreException.LimitExceeded(
          "Record " + key + " cannot be saved: " + reason(e));
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (Throwable e) {
      throw new WorldStoreException.Invalid("Record " + key + " cannot be saved: " + reason(e), e);
    }
    if (bytes.length > Limits.RECORD_BYTES) {
      throw new WorldStoreException.LimitExceeded(
          "Record "
              + key
              + " takes "
              + bytes.length
              + (notes.unknown().isEmpty() ? " bytes" : " bytes with its unknown fields")
              + "; the limit is "
              + Limits.RECORD_BYTES);
    }
    // The game's own codec may go on using its array.
    boolean isJson = type.isJson();
    return new StoredRecord(key, type.version(), isJson, isJson ? bytes : bytes.clone(), links, 0);
  }

  /**
   * Returns the position, parent and keys of a loaded value, which need not be one that could be
   * put.
   */
  public static <T> StoredRecord.Links linksOf(
      RecordDefinition<T> type, StoredRecord record, T value) {
    try {
      return links(type, value, record.attachedTo());
    } catch (RuntimeException e) {
      throw new WorldStoreException.Invalid(
          "Record " + record.key() + " cannot be placed or indexed: " + reason(e), e);
    }
  }

  private static <T> StoredRecord.Links links(
      RecordDefinition<T> type, T value, @Nullable BlockPos block) {
    Position at =
        block == null
            ? type.traits().position().apply(value)
            : new Position(block.dimension(), block.x(), block.y(), block.z());
    if (at != null && !Limits.isInWorld(at)) {
      throw new IllegalArgumentException(
          at + " is not finite, or lies outside the 32-bit block coordinates");
    }
    RecordKey parent = type.traits().parent().apply(value);
    List<String> keys = new ArrayList<>(type.traits().indexes().size());
    for (RecordDefinition.Index<T> index : type.traits().indexes()) {
      String key = index.key().apply(value);
      if (key != null) {
        keys.add(
            StoredRecord.indexKey(
                index.name(), Limits.text("An index key", key, 0, Limits.INDEX_KEY_CHARS)));
      }
    }
    return new StoredRecord.Links(
        at, block != null, parent == null ? null : Limits.key(parent), List.copyOf(keys));
  }

  static String reason(Throwable e) {
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }
}
