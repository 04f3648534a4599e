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
import dev.worldstore.internal.record.RecordLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The reads of one record type. */
record RecordRepository<T>(RecordReads reads, RecordTypes types, RecordDefinition<T> type)
    implements Repository<T> {
  @Override
  public Optional<T> get(String id) {
    return types.loader().loadIfAny(type, reads.get(type.key(id)));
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
    return types.loader().byBlock(type, reads.find(RecordQuery.inBox(type.name(), box)));
  }

  /**
   * Returns a page of a query. Records that cannot be loaded do not count towards its limit, so a
   * short page still means the end.
   */
  private SortedMap<String, T> page(RecordQuery query, @Nullable String afterId, int size) {
    RecordKey after = afterId == null ? null : type.key(afterId);
    int limit = Limits.pageSize(size);
    Map<StoredRecord, Optional<T>> decoded = new HashMap<>();
    for (int asked = limit; ; ) {
      // Each try reads the whole page again, so that the answer is from one revision.
      List<StoredRecord> records = reads.find(query.paged(after, asked));
      SortedMap<String, T> values = new TreeMap<>(RecordLoader.ID_ORDER);
      for (int i = 0; i < records.size() && values.size() < limit; i++) {
        StoredRecord record = records.get(i);
        decoded
            .computeIfAbsent(record, unused -> types.loader().loadOrWarn(type, record))
            .ifPresent(value -> values.put(record.key().id(), value));
      }
      if (values.size() == limit || records.size() < asked) {
        return values;
      }
      asked = limit + 2 * (asked - values.size());
    }
  }

  private SortedMap<String, T> byId(RecordQuery query) {
    return types.loader().byId(type, reads.find(query));
  }
}
