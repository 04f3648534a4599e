package dev.worldstore.importer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * One of Minecraft's block entities or entities, or the rest of a player's file, as a JSON record.
 * A plain value.
 *
 * <p>The items that it holds are taken out of the NBT into a list of stacks. docs/import.md gives
 * the JSON.
 *
 * @param position where an entity is; null for the other types
 * @param dataVersion Minecraft's {@code DataVersion} of the NBT, or 0 if that is not known
 * @param countTag the tag that counts an item: {@code count}, or before 1.20.5 {@code Count}
 * @param stacks the items of {@code Items}, {@code EnderItems}, or a tag that holds one item
 * @param nbt all other tags
 */
public record NbtRecord(
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Position position,
    int dataVersion,
    String countTag,
    List<Stack> stacks,
    Map<String, Object> nbt) {

  /** Block entities, attached to their blocks. Version 1, which is plain NBT, loads too. */
  public static final RecordType<NbtRecord> BLOCK_ENTITY =
      type("block_entity", 2).withByteUpgrade(1, NbtRecord::upgrade);

  /** Entities, by UUID, with their position. */
  public static final RecordType<NbtRecord> ENTITY =
      type("entity", 1).withPosition(NbtRecord::position);

  /**
   * What a {@link dev.worldstore.Player} has no field for, under the same id. Its stacks are the
   * ender chest.
   */
  public static final RecordType<NbtRecord> PLAYER_DATA = type("player_data", 1);

  private static final String ITEMS = "Items";
  private static final String ENDER_ITEMS = "EnderItems";

  /** Refuses a missing part. */
  public NbtRecord {
    requireNonNull(nbt, "nbt is missing");
    requireNonNull(countTag, "countTag is missing");
    stacks = List.copyOf(requireNonNull(stacks, "stacks is missing"));
  }

  /**
   * Some items in one slot.
   *
   * @param slot the item's {@code Slot}; 0 where there is only one, as in a frame or a pot
   * @param item its id
   * @param count how many, at least 1
   * @param data its components, or its {@code tag}, as SNBT; or empty
   */
  public record Stack(int slot, String item, int count, String data) {}

  /** Returns the record of a tag, with no position. */
  public static NbtRecord of(CompoundBinaryTag tag, int dataVersion) {
    String countTag = Stacks.countTag(tag, dataVersion);
    List<Stack> stacks = new ArrayList<>();
    CompoundBinaryTag rest = tag;
    String singleKey = Stacks.singleKey(tag);
    if (tag.get(listKey(tag)) instanceof ListBinaryTag items) {
      rest = tag.put(listKey(tag), Stacks.take(items, countTag, stacks));
    } else if (singleKey != null) {
      Stack single = Stacks.read(0, tag.getCompound(singleKey), countTag);
      if (single != null) {
        stacks.add(single);
        rest = tag.put(singleKey, CompoundBinaryTag.empty());
      }
    }
    return new NbtRecord(null, dataVersion, countTag, stacks, NbtJson.toJson(rest));
  }

  /** Returns this record at a position. */
  public NbtRecord withPosition(Position position) {
    return new NbtRecord(position, dataVersion, countTag, stacks, nbt);
  }

  /**
   * Returns the tag, with the stacks in their place, and with {@code Pos} if there is a position.
   * If there are stacks, it has no {@code LootTable}, beside which Minecraft would ignore them.
   *
   * @throws IllegalArgumentException if it holds a value that NBT cannot
   */
  public CompoundBinaryTag toNbt() {
    CompoundBinaryTag tag = NbtJson.toNbt(nbt);
    if (position != null) {
      tag = tag.put("Pos", Nbt.doubles(position.x(), position.y(), position.z()));
    }
    if (stacks.isEmpty()) {
      return tag;
    }
    tag = Nbt.without(tag, "LootTable", "LootTableSeed");
    String key = listKey(tag);
    String singleKey = Stacks.singleKey(tag);
    if (singleKey != null
        && tag.get(key) == null
        && stacks.size() == 1
        && stacks.get(0).slot() == 0) {
      return tag.put(singleKey, Stacks.write(stacks.get(0), countTag));
    }
    return tag.put(key, Stacks.putBack(tag.getList(key), countTag, stacks));
  }

  private static String listKey(CompoundBinaryTag tag) {
    return tag.get(ENDER_ITEMS) == null ? ITEMS : ENDER_ITEMS;
  }

  private static RecordType<NbtRecord> type(String name, int version) {
    return RecordType.json(name, version, NbtRecord.class).withStacks("stacks", "item", "count");
  }

  private static byte[] upgrade(byte[] plain) {
    try {
      return Upgrade.JSON.writeValueAsBytes(
          of(Nbt.without(NbtIo.read(plain, NbtIo.NONE), "x", "y", "z"), 0));
    } catch (IOException | Unreadable e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Starts Jackson only when an old record is met. */
  private static final class Upgrade {
    static final ObjectMapper JSON = new ObjectMapper();
  }
}
