package dev.worldstore.internal.world;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.RecordKey;
import dev.worldstore.Repository;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The reads of one record type. */
record RecordRepository<T>(RecordReads reads, RecordTypes types, RecordDefinition<T> type)
    implements Repository<T> {
  @Override
  public Optional<T> get(String id) {
    return types.decodeIfAny(type, reads.get(type.key(id)));
  }

  @Override
  public long count() {
    return reads.count(type.name());
  }

  @Override
  public SortedMap<String, T> scan(@Nullable String afterId, int limit) {
    return page(RecordQuery.page(type.name(), null, limit), afterId, limit);
  }

  @Override
  public SortedMap<String, T> find(String index, String key) {
    return byId(types.byIndex(type, index, key));
  }

  @Override
  public SortedMap<String, T> find(String index, String key, @Nullable String afterId, int limit) {
    return page(types.byIndex(type, index, key), afterId, limit);
  }

  @Override
  public SortedMap<String, T> childrenOf(RecordKey parent) {
    return byId(RecordQuery.childrenOf(type.name(), parent));
  }

  @Override
  public SortedMap<String, T> in(Box box) {
    return byId(RecordQuery.inBox(type.name(), box));
  }

  @Override
  public Optional<T> attachedTo(BlockPos block) {
    return get(StoredRecord.attachedId(block));
  }

  @Override
  public Map<BlockPos, T> attachedIn(Box box) {
    return types.byBlock(type, reads.find(RecordQuery.inBox(type.name(), box)));
  }

  private SortedMap<String, T> page(RecordQuery query, @Nullable String afterId, int limit) {
    return types.page(
        type, query, afterId == null ? null : type.key(afterId), Limits.pageSize(limit));
  }

  private SortedMap<String, T> byId(RecordQuery query) {
    return types.byId(type, reads.find(query));
  }
}
