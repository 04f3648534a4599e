package dev.worldstore.importer;

import java.util.List;
import java.util.Map;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record's items as the version of their file has them. A game of today may have put them
 * into an old world, whose Minecraft would take them for empty slots.
 */
final class ItemTags {
  private static final String EQUIPMENT = "equipment";

  /** The lists that held a mob's equipment before 1.21.5, each with its slots in order. */
  private static final Map<String, List<String>> OLD_LISTS =
      Map.of(
          "HandItems", List.of("mainhand", "offhand"),
          "ArmorItems", List.of("feet", "legs", "chest", "head"));

  private ItemTags() {}

  /** Returns the record's tag, for a file of {@code version}. */
  static CompoundBinaryTag of(NbtRecord record, int version, Tally tally) {
    String countTag = Stacks.countTag(version);
    // An imported record keeps its own, as a mod may count items in any way.
    if (record.dataVersion() > 0 && Stacks.countTag(record.dataVersion()).equals(countTag)) {
      countTag = record.countTag();
    }
    CompoundBinaryTag tag =
        new NbtRecord(record.position(), version, countTag, record.stacks(), record.nbt()).toNbt();
    noteUnread(tag, version, tally);
    return version < DataVersions.EQUIPMENT
            && tag.get(EQUIPMENT) instanceof CompoundBinaryTag worn
            && tag.get("Health") != null
            && OLD_LISTS.keySet().stream().allMatch(key -> tag.get(key) == null)
        ? withOldEquipment(tag.remove(EQUIPMENT), worn, version)
        : tag;
  }

  /** Notes if any item in a tag has data of a kind that a file of {@code version} does not. */
  static void noteUnread(CompoundBinaryTag tag, int version, Tally tally) {
    if (hasItemWith(version < DataVersions.ITEM_COMPONENTS ? "components" : "tag", tag)) {
      tally.note(
          "Some items have data from the other side of Minecraft 1.20.5 than their chunk or player. It is"
              + " written as it is, and Minecraft may show the plain item.");
    }
  }

  private static boolean hasItemWith(String key, @Nullable BinaryTag tag) {
    if (tag instanceof ListBinaryTag list) {
      return list.stream().anyMatch(entry -> hasItemWith(key, entry));
    }
    if (!(tag instanceof CompoundBinaryTag compound)) {
      return false;
    }
    boolean counted = compound.get(Stacks.COUNT) != null || compound.get(Stacks.OLD_COUNT) != null;
    return (counted && compound.get("id") != null)
        ? compound.getCompound(key).size() > 0
        : compound.keySet().stream().anyMatch(each -> hasItemWith(key, compound.get(each)));
  }

  private static CompoundBinaryTag withOldEquipment(
      CompoundBinaryTag mob, CompoundBinaryTag worn, int version) {
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder().put(mob);
    OLD_LISTS.forEach(
        (key, slots) ->
            tag.put(
                key,
                ListBinaryTag.from(
                    slots.stream()
                        .map(slot -> counted(worn.getCompound(slot), version))
                        .toList())));
    String body = version < DataVersions.ITEM_COMPONENTS ? "ArmorItem" : "body_armor_item";
    Map.of("body", body, "saddle", "SaddleItem")
        .forEach(
            (slot, key) -> {
              if (worn.get(slot) instanceof CompoundBinaryTag item) {
                tag.put(key, counted(item, version));
              }
            });
    return tag.build();
  }

  private static CompoundBinaryTag counted(CompoundBinaryTag item, int version) {
    NbtRecord.Stack stack = Stacks.read(0, item, Stacks.COUNT);
    return stack == null ? item : Stacks.write(stack, Stacks.countTag(version));
  }
}
