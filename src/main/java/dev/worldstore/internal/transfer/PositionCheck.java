package dev.worldstore.internal.transfer;

import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.PlayerRecords;
import dev.worldstore.internal.record.RecordDefinition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compares a record's {@code position} with the one in its value. An edit by hand easily changes
 * only one of the two, and then SQL and area reads would see another place than the game loads.
 */
final class PositionCheck {
  private final Map<String, RecordType<?>> types = new HashMap<>();

  PositionCheck(List<RecordType<?>> registered) {
    registered.forEach(type -> types.put(type.name(), type));
  }

  /** Returns how the two positions differ, or null if they agree or the value's is not known. */
  @Nullable String mismatch(StoredRecord record) {
    Position stated = record.position();
    if (stated == null || record.attached()) {
      return null;
    }
    Position inValue = positionIn(record);
    if (inValue == null || stated.equals(record.movedTo(inValue).position())) {
      return null;
    }
    return "record %s has the \"position\" %s, but its value says %s; change both alike"
        .formatted(record.key(), text(stated), text(inValue));
  }

  private @Nullable Position positionIn(StoredRecord record) {
    RecordType<?> type = types.get(record.key().type());
    try {
      if (type != null && type.version() == record.version()) {
        return positionIn(record, RecordDefinition.of(type));
      }
      // The store's own players keep their position in the same fields at every version.
      return record.key().type().equals(Player.TYPE.name())
          ? PlayerRecords.positionIn(record.value())
          : null;
    } catch (IOException | RuntimeException unreadable) {
      // The game is told about such a value when it loads it.
      return null;
    }
  }

  private static <T> @Nullable Position positionIn(StoredRecord record, RecordDefinition<T> type)
      throws IOException {
    return type.traits().position().apply(type.codec().decode(record.bytes()));
  }

  private static String text(Position at) {
    return at.x()
        + ", "
        + at.y()
        + ", "
        + at.z()
        + (at.dimension() == 0 ? "" : " in dimension " + at.dimension());
  }
}
