package dev.worldstore.internal.world;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordType;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** The blocks and records of a box at one revision. */
final class BoxArea extends BoxBlocks implements Area {
  private final RecordLoader loader;
  private final List<StoredRecord> records;

  BoxArea(BoxBlocks blocks, List<StoredRecord> records, RecordLoader loader) {
    super(blocks);
    this.records = records;
    this.loader = loader;
  }

  @Override
  public <T> SortedMap<String, T> records(RecordType<T> type) {
    return loader.byId(RecordDefinition.of(type), records);
  }

  @Override
  public <T> Map<BlockPos, T> attached(RecordType<T> type) {
    return loader.byBlock(RecordDefinition.of(type), records);
  }

  @Override
  public List<RawRecord> rawRecords() {
    return List.copyOf(records);
  }
}
