package dev.worldstore.importer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteBinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.IntBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import org.jspecify.annotations.Nullable;

/** Minecraft's item tags as plain stacks, and back. */
final class Stacks {
  static final String SLOT = "Slot";
  static final String OLD_COUNT = "Count";
  static final String COUNT = "count";

  private static final String COMPONENTS = "components";

  /** The tags that hold one item: of a frame or a drop, a pot, a lectern and a jukebox. */
  private static final List<String> SINGLE_KEYS = List.of("Item", "item", "Book", "RecordItem");

  private Stacks() {}

  /** The name of the tag with the holder's one item, or null if it has none. */
  static @Nullable String singleKey(CompoundBinaryTag holder) {
    return SINGLE_KEYS.stream()
        .filter(key -> holder.get(key) instanceof CompoundBinaryTag)
        .findFirst()
        .orElse(null);
  }

  /** The name of the tag that counts items: as the holder's own items have it, or by version. */
  static String countTag(CompoundBinaryTag holder, int dataVersion) {
    return Stream.concat(
            Stream.of("Items", "Inventory", "EnderItems")
                .flatMap(key -> holder.getList(key).stream()),
            SINGLE_KEYS.stream().map(holder::getCompound))
        .flatMap(item -> item instanceof CompoundBinaryTag tag ? tag.keySet().stream() : null)
        .filter(key -> key.equals(COUNT) || key.equals(OLD_COUNT))
        .findFirst()
        .orElse(countTag(dataVersion));
  }

  static String countTag(int dataVersion) {
    return dataVersion < DataVersions.ITEM_COMPONENTS ? OLD_COUNT : COUNT;
  }

  /** Adds a list's items to {@code stacks}, and returns the entries that make no stack. */
  static ListBinaryTag take(ListBinaryTag items, String countTag, List<NbtRecord.Stack> stacks) {
    List<BinaryTag> left = new ArrayList<>();
    for (BinaryTag entry : items) {
      NbtRecord.Stack stack =
          entry instanceof CompoundBinaryTag item && item.get(SLOT) instanceof NumberBinaryTag slot
              ? read(
                  slot.intValue(),
                  slot.equals(small(slot.intValue())) ? item.remove(SLOT) : item,
                  countTag)
              : null;
      if (stack == null) {
        left.add(entry);
      } else {
        stacks.add(stack);
      }
    }
    return Nbt.list(left);
  }

  /** The reverse of {@link #take}. */
  static ListBinaryTag putBack(ListBinaryTag left, String countTag, List<NbtRecord.Stack> stacks) {
    Stream<BinaryTag> items =
        stacks.stream().map(stack -> withNumber(write(stack, countTag), SLOT, small(stack.slot())));
    return Nbt.list(Stream.concat(items, left.stream()).toList());
  }

  /** Returns null if the tag is no item, or if a stack could not give all of it back. */
  static NbtRecord.@Nullable Stack read(int slot, CompoundBinaryTag item, String countTag) {
    String name = item.getString("id");
    int count = item.getInt(countTag, countTag.equals(COUNT) ? 1 : 0);
    CompoundBinaryTag rest = item.remove("id");
    if (count(countTag, count).equals(item.get(countTag))) {
      rest = rest.remove(countTag);
    }
    if (rest.getCompound(COMPONENTS, rest).size() == 0) {
      rest = rest.remove(COMPONENTS);
    }
    CompoundBinaryTag flat = rest.remove(COMPONENTS).put(rest.getCompound(COMPONENTS));
    try {
      String data = flat.size() == 0 ? "" : Nbt.TEXT.asString(flat);
      return count > 0
              && !name.isEmpty()
              && NbtJson.isStorable(name + " " + data)
              && rest.equals(parse(data))
          ? new NbtRecord.Stack(slot, name, count, data)
          : null;
    } catch (IOException | IllegalArgumentException e) {
      return null;
    }
  }

  /** Throws {@link IllegalArgumentException} if the stack's data is no SNBT. */
  static CompoundBinaryTag write(NbtRecord.Stack stack, String countTag) {
    CompoundBinaryTag item = parse(stack.data()).putString("id", stack.item());
    return withNumber(item, countTag, count(countTag, stack.count()));
  }

  /** A slot or a count of an unusual type stays in a stack's data, and so keeps that type. */
  private static CompoundBinaryTag withNumber(
      CompoundBinaryTag item, String key, NumberBinaryTag usual) {
    BinaryTag old = item.get(key);
    if (old instanceof NumberBinaryTag number && number.intValue() == usual.intValue()) {
      return item;
    }
    return old instanceof IntBinaryTag ? item.putInt(key, usual.intValue()) : item.put(key, usual);
  }

  private static NumberBinaryTag count(String countTag, int count) {
    return countTag.equals(COUNT) ? IntBinaryTag.intBinaryTag(count) : small(count);
  }

  /** A key with a namespace is a component. Any other, such as {@code tag}, is the item's own. */
  private static CompoundBinaryTag parse(String data) {
    if (data.isEmpty()) {
      return CompoundBinaryTag.empty();
    }
    Map<String, BinaryTag> own = new HashMap<>();
    Map<String, BinaryTag> components = new HashMap<>();
    try {
      Nbt.TEXT
          .asCompound(data)
          .forEach(
              tag ->
                  (tag.getKey().contains(":") ? components : own)
                      .put(tag.getKey(), tag.getValue()));
    } catch (IOException e) {
      throw new IllegalArgumentException("an item's data is no SNBT: " + e.getMessage(), e);
    }
    if (!components.isEmpty()) {
      own.put(COMPONENTS, CompoundBinaryTag.from(components));
    }
    return CompoundBinaryTag.from(own);
  }

  private static NumberBinaryTag small(int value) {
    return value == (byte) value
        ? ByteBinaryTag.byteBinaryTag((byte) value)
        : IntBinaryTag.intBinaryTag(value);
  }
}
