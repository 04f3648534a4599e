package dev.worldstore.internal.change;

import static java.util.Objects.requireNonNull;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.internal.engine.IdArray;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.Watches;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The public face of a {@link Draft}. */
public final class ChangeBuilder implements Change {
  private final Draft draft;
  private final RecordTypes types;
  private final BlockChanges blocks;
  private final OperationLog operations;
  private @Nullable RecordChanges records;
  private @Nullable DrainProgress drains;

  ChangeBuilder(Draft draft, BlockChanges blocks, RecordTypes types, OperationLog operations) {
    this.draft = draft;
    this.blocks = blocks;
    this.types = types;
    this.operations = operations;
  }

  static ChangeBuilder of(Change change) {
    return (ChangeBuilder) change;
  }

  public Draft draft() {
    return draft;
  }

  public RecordChanges records() {
    if (records == null) {
      records = types.changesOf(draft);
    }
    return records;
  }

  DrainProgress drains() {
    if (drains == null) {
      drains = new DrainProgress();
    }
    return drains;
  }

  @Override
  public Change setBlock(int dimension, int x, int y, int z, int block) {
    blocks.set(draft, dimension, x, y, z, block);
    return this;
  }

  @Override
  public Change fill(Box box, int block) {
    blocks.fill(draft, box, block);
    return this;
  }

  @Override
  public Change putChunks(Box box, int[] ids, StoredChunk.Origin origin) {
    blocks.putChunks(draft, box, IdArray.of(box, ids), requireNonNull(origin));
    return this;
  }

  @Override
  public Change putChunks(Box box, short[] ids, StoredChunk.Origin origin) {
    blocks.putChunks(draft, box, IdArray.of(box, ids), requireNonNull(origin));
    return this;
  }

  @Override
  public Change putChunks(Box box, byte[] ids, StoredChunk.Origin origin) {
    blocks.putChunks(draft, box, IdArray.of(box, ids), requireNonNull(origin));
    return this;
  }

  @Override
  public Change putLayer(Box box, String layer, byte[] values) {
    blocks.putLayer(draft, box, layer, values);
    return this;
  }

  @Override
  public Change removeChunks(Box box) {
    blocks.removeChunks(draft, box);
    return this;
  }

  @Override
  public <T> Change put(RecordType<T> type, String id, T value) {
    return put(type, id, value, null);
  }

  @Override
  public <T> Change attach(RecordType<T> type, BlockPos block, T value) {
    return put(type, StoredRecord.attachedId(block), value, block);
  }

  private <T> Change put(RecordType<T> type, String id, T value, @Nullable BlockPos block) {
    records().put(types.use(type), id, value, block);
    return this;
  }

  @Override
  public Change delete(RecordKey key) {
    records().delete(key);
    return this;
  }

  @Override
  public int deleteTree(RecordKey root) {
    return records().deleteTree(root);
  }

  @Override
  public Change detach(RecordType<?> type, BlockPos block) {
    return delete(type, StoredRecord.attachedId(block));
  }

  @Override
  public Change keepAttached(Box box) {
    draft.reserve(Mutation.weight((StoredRecord) null), 0).keep(box);
    return this;
  }

  @Override
  public Operation addOperation(OperationType type, double... values) {
    return operations.record(
        type, values, effect -> draft.reserve(Mutation.weight(effect), 0).add(effect));
  }

  @Override
  public <T> Change set(Property<T> property, T value) {
    draft.setMeta(property.key(), property.format(value));
    return this;
  }

  @Override
  public Change unset(Property<?> property) {
    draft.setMeta(property.key(), null);
    return this;
  }

  @Override
  public int getBlock(int dimension, int x, int y, int z) {
    return blocks.get(draft, new BlockPos(dimension, x, y, z));
  }

  @Override
  public <T> Optional<T> get(RecordType<T> type, String id) {
    return types.loader().loadIfAny(types.use(type), records().get(type.key(id)));
  }

  @Override
  public <T> Optional<T> get(Property<T> property) {
    Effect.Meta own = draft.ownMeta(property.key());
    if (own == null) {
      draft.watch(new Watches.MetaKey(property.key()));
    }
    String text = own != null ? own.value() : draft.committedMeta(property.key());
    return Optional.ofNullable(text).map(property::parse);
  }

  @Override
  public <T> Optional<T> getAttached(RecordType<T> type, BlockPos block) {
    return get(type, StoredRecord.attachedId(block));
  }

  @Override
  public <T> SortedMap<String, T> find(RecordType<T> type, String index, String key) {
    RecordDefinition<T> definition = types.use(type);
    return types.loader().byId(definition, records().find(types.byIndex(definition, index, key)));
  }

  @Override
  public List<RecordKey> children(RecordKey parent) {
    return records().find(RecordQuery.childrenOf(null, parent)).stream()
        .map(StoredRecord::key)
        .toList();
  }

  @Override
  public double fullness() {
    return draft.fullness();
  }

  @Override
  public long commit() {
    return commit(true);
  }

  @Override
  public OptionalLong tryCommit() {
    long revision = commit(false);
    return revision == WriteQueue.FULL ? OptionalLong.empty() : OptionalLong.of(revision);
  }

  private long commit(boolean wait) {
    if (operations.isReplayingReadOnly() && draft.mutation().isEmpty()) {
      // The game's code for a live operation must also serve a replay in a world that takes no
      // commits.
      return operations.worldRevision();
    }
    if (records != null) {
      records.trees().requireParents();
    }
    return draft.commit(wait);
  }
}
