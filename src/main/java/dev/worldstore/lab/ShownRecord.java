package dev.worldstore.lab;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Position;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordKey;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as the page shows it.
 *
 * @param value JSON text or hex digits
 * @param cut whether the value or the stacks are longer than what is given
 * @param kind what an imported record is, such as {@code minecraft:chest}
 * @param stacks null if it has no place for items
 * @param lootTable where the items of an unopened loot chest will come from
 */
record ShownRecord(
    String type,
    String id,
    long version,
    String value,
    boolean json,
    boolean cut,
    @Nullable Position position,
    @Nullable String parent,
    @Nullable String kind,
    @Nullable List<Inventories.Stack> stacks,
    @Nullable String lootTable) {
  static final int MAX_CHARS = 20_000;
  private static final int MAX_STACKS = 500;

  static ShownRecord of(RawRecord record, Inventories inventories) {
    String type = record.key().type();
    JsonNode parsed = Inventories.value(record);
    String json =
        record.json() != null || parsed.isMissingNode() ? record.json() : parsed.toString();
    String value = json != null ? json : HexFormat.of().formatHex(record.bytes());
    String kind = MinecraftRecords.kind(parsed);
    List<Inventories.Stack> stacks = new ArrayList<>(inventories.stacks(type, parsed));
    stacks.addAll(MinecraftRecords.equipment(parsed));
    boolean isContainer =
        kind != null
            ? MinecraftRecords.isContainer(parsed)
            : json != null && inventories.listOf(type).isPresent();
    RecordKey parent = record.parent();
    return new ShownRecord(
        type,
        record.key().id(),
        record.version(),
        value.substring(0, Math.min(value.length(), MAX_CHARS)),
        json != null,
        value.length() > MAX_CHARS || stacks.size() > MAX_STACKS,
        record.position(),
        parent == null ? null : parent.toString(),
        kind,
        isContainer || !stacks.isEmpty() ? stacks.stream().limit(MAX_STACKS).toList() : null,
        MinecraftRecords.lootTable(parsed));
  }
}
