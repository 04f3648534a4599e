package dev.worldstore.importer;

import dev.worldstore.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import net.kyori.adventure.nbt.TagStringIO;

/** Builds and reads Minecraft's common tags. */
final class Nbt {
  /** Reads and writes SNBT. Unlike the library's shared one, this is there in all its versions. */
  static final TagStringIO TEXT = TagStringIO.builder().build();

  private Nbt() {}

  /** As in Minecraft, a list of mixed types wraps each value in a compound, under the empty key. */
  static ListBinaryTag list(List<? extends BinaryTag> entries) {
    if (entries.isEmpty()) {
      return ListBinaryTag.empty();
    }
    if (entries.stream().allMatch(entry -> entry.type().equals(entries.get(0).type()))) {
      return ListBinaryTag.listBinaryTag(entries.get(0).type(), List.copyOf(entries));
    }
    return list(
        entries.stream()
            .map(
                entry ->
                    entry instanceof CompoundBinaryTag tag
                        ? tag
                        : CompoundBinaryTag.from(Map.of("", entry)))
            .toList());
  }

  static ListBinaryTag doubles(double... values) {
    return list(Arrays.stream(values).mapToObj(DoubleBinaryTag::doubleBinaryTag).toList());
  }

  static CompoundBinaryTag without(CompoundBinaryTag tag, String... keys) {
    CompoundBinaryTag.Builder rest = CompoundBinaryTag.builder().put(tag);
    Arrays.stream(keys).forEach(rest::remove);
    return rest.build();
  }

  /**
   * Puts the tags of {@code now} that differ from {@code before}, so all others stay as they are.
   */
  static CompoundBinaryTag withChanges(
      CompoundBinaryTag tag, CompoundBinaryTag before, CompoundBinaryTag now) {
    CompoundBinaryTag.Builder changed = CompoundBinaryTag.builder().put(tag);
    for (Map.Entry<String, ? extends BinaryTag> entry : now) {
      if (!entry.getValue().equals(before.get(entry.getKey()))) {
        changed.put(entry.getKey(), entry.getValue());
      }
    }
    return changed.build();
  }

  /** An entity's or a player's position. */
  static Position position(CompoundBinaryTag entity, int dimension) throws Unreadable {
    ListBinaryTag at = entity.getList("Pos");
    if (at.size() != 3 || !(at.get(0) instanceof NumberBinaryTag)) {
      throw new Unreadable(entity.getString("id", "it") + " has no position");
    }
    return new Position(dimension, at.getDouble(0), at.getDouble(1), at.getDouble(2));
  }

  /** An entity's or a player's UUID, in the form of 1.16 or the one before; or empty. */
  static String uuid(CompoundBinaryTag entity) {
    int[] parts = entity.getIntArray("UUID");
    if (parts.length == 4) {
      ByteBuffer bytes = ByteBuffer.allocate(16);
      bytes.asIntBuffer().put(parts);
      return new UUID(bytes.getLong(0), bytes.getLong(8)).toString();
    }
    return entity.get("UUIDMost") == null
        ? ""
        : new UUID(entity.getLong("UUIDMost"), entity.getLong("UUIDLeast")).toString();
  }
}
