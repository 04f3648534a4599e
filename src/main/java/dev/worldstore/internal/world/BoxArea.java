package dev.worldstore.internal.world;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** The blocks and records of a box at one revision. */
final class BoxArea extends BoxBlocks implements Area {
  private final RecordTypes types;
  private final List<StoredRecord> records;

  BoxArea(BoxBlocks blocks, List<StoredRecord> records, RecordTypes types) {
    super(blocks);
    this.records = records;
    this.types = types;
  }

  @Override
  public <T> SortedMap<String, T> records(RecordType<T> type) {
    return types.byId(RecordDefinition.of(type), records);
  }

  @Override
  public <T> Map<BlockPos, T> attached(RecordType<T> type) {
    return types.byBlock(RecordDefinition.of(type), records);
  }

  @Override
  public List<RawRecord> rawRecords() {
    return List.copyOf(records);
  }
}
