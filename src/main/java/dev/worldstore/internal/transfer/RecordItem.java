package dev.worldstore.internal.transfer;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.Untrusted;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code records}. */
final class RecordItem {
  private final JsonInput in;
  private final List<String> indexKeys = new ArrayList<>();
  private String type = "";
  private String id = "";
  private int version = 1;
  private @Nullable Position position;
  private boolean attached;
  private @Nullable RecordKey parent;
  private byte @Nullable [] value;
  private boolean isJson;

  private RecordItem(JsonInput in) {
    this.in = in;
  }

  /** Reads the entry at the parser. */
  static StoredRecord read(JsonInput in) throws IOException {
    RecordItem item = new RecordItem(in);
    in.object(item::readField, "type", "id");
    if (item.value == null) {
      throw new WorldStoreException.Invalid("\"value\" or \"bytes\" is missing");
    }
    var links = new StoredRecord.Links(item.position, item.attached, item.parent, item.indexKeys);
    return Untrusted.record(
        new StoredRecord(item.key(), item.version, item.isJson, item.value, links, 0));
  }

  private void readField(String key) throws IOException {
    switch (key) {
      case "version" -> version = in.integer();
      case "position" -> position = readPosition();
      case "attached" -> attached = in.flag();
      case "parent" -> {
        RecordItem named = new RecordItem(in);
        in.object(inner -> named.readKey(inner, ""), "type", "id");
        parent = named.key();
      }
      case "index_keys" -> in.list(Limits.INDEXES, () -> indexKeys.add(in.text()));
      case "value", "bytes", "malformed_value" -> {
        if (value != null) {
          throw new WorldStoreException.Invalid("a record has \"value\" or \"bytes\", not both");
        }
        value = key.equals("value") ? in.anyValue() : in.base64();
        isJson = !key.equals("bytes");
      }
      default -> readKey(key, ", version, position, attached, parent, index_keys, value, bytes");
    }
  }

  private void readKey(String key, String otherKeys) throws IOException {
    switch (key) {
      case "type" -> type = in.text();
      case "id" -> id = in.scalar();
      default -> throw JsonInput.unknownKey("type, id" + otherKeys);
    }
  }

  private Position readPosition() throws IOException {
    PlaceFields place = new PlaceFields();
    in.object(
        key -> {
          if (!place.read(in, key, false)) {
            throw JsonInput.unknownKey(PlaceFields.KEYS);
          }
        },
        "x",
        "y",
        "z");
    return place.position();
  }

  private RecordKey key() {
    return new RecordKey(type, id);
  }
}
