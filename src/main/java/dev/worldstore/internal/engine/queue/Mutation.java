package dev.worldstore.internal.engine.queue;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.Debt;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that one change writes, already checked and encoded. One thread at a time uses it. */
public final class Mutation {
  private static final int CHANGE_BYTES = 32;
  private static final int ITEM_BYTES = 128;
  private static final int SPARE_WRITES = 16;

  private final boolean resolved;
  private final BlockWrites blocks = new BlockWrites();
  private @Nullable RecordWrites records;
  private @Nullable EditIndex ownEdits;
  private List<Effect> effects = List.of();
  private @Nullable BoxSet kept;
  private List<Object> signals = List.of();
  private long recordBytes;
  private long otherBytes = CHANGE_BYTES;
  private boolean autosave;
  private long startRevision = Long.MAX_VALUE;

  /**
   * Starts an empty one.
   *
   * @param resolved whether it comes from a journal, so is saved exactly as it is: with no call to
   *     the terrain, and no edit or attached record removed by implication
   */
  public Mutation(boolean resolved) {
    this.resolved = resolved;
  }

  public boolean resolved() {
    return resolved;
  }

  /** Marks it as an autosave, which waits for no room once the world is closing. */
  public void markAutosave() {
    autosave = true;
  }

  public boolean isAutosave() {
    return autosave;
  }

  /**
   * Notes the revision that its writes are based on, so that a return to a save point refuses it.
   */
  public void startedAt(long revision) {
    startRevision = revision;
  }

  long startRevision() {
    return startRevision;
  }

  boolean has(Class<? extends Effect> kind) {
    return !effects.isEmpty() && effects.stream().anyMatch(kind::isInstance);
  }

  public BlockWrites blocks() {
    return blocks;
  }

  public RecordWrites records() {
    if (records == null) {
      records = new RecordWrites();
    }
    return records;
  }

  boolean writesRecords() {
    return records != null && records.keyCount() > 0;
  }

  /** Puts a record, or deletes it for null. */
  public void write(RecordKey key, @Nullable StoredRecord record) {
    RecordWrites own = records();
    RecordVersion replaced = own.newest(key);
    own.write(key, record);
    recordBytes += weight(record) - (replaced == null ? 0 : weight(replaced.record()));
    if (own.writeCount() > 2 * own.keyCount() + SPARE_WRITES) {
      // It has put the same records again and again, and only the last puts count.
      RecordWrites last = new RecordWrites();
      last.addAll(own, 0);
      records = last;
    }
  }

  /** Adds an effect that is on neither a chunk nor a record. */
  public void add(Effect effect) {
    effects = plus(effects, effect);
    otherBytes += weight(effect);
  }

  public List<Effect> effects() {
    return effects;
  }

  public void keep(Box box) {
    if (kept == null) {
      kept = new BoxSet();
    }
    kept.add(box);
    otherBytes += ITEM_BYTES;
  }

  @Nullable BoxSet kept() {
    return kept;
  }

  /** Makes its commit a conflict for the changes that watch {@code key}. */
  public void signal(Object key) {
    signals = plus(signals, key);
  }

  List<Object> signals() {
    return signals;
  }

  /** Returns the stored id that it last gave a block, 0 for a removal, or -1 if it wrote none. */
  public int newestBlock(int dimension, int x, int y, int z) {
    return blocks.size() == 0 ? -1 : ownEdits().newestBlock(dimension, x, y, z);
  }

  /** Returns whether its commit would take away a record attached to a block. */
  public boolean displaces(BlockPos at) {
    return newestBlock(at.dimension(), at.x(), at.y(), at.z()) >= 0
        && (kept == null || !kept.contains(at));
  }

  /** Returns a batch of this change alone, so that it can be read as if it were committed. */
  public Batch asBatch() {
    Batch batch = new Batch(0, 0, resolved);
    batch.append(List.of(new Part(this, 0, "")));
    return batch;
  }

  private EditIndex ownEdits() {
    if (ownEdits == null) {
      ownEdits = new EditIndex();
    }
    ownEdits.add(blocks, ownEdits.size(), 0, 0);
    blocks.freeze();
    return ownEdits;
  }

  public boolean isEmpty() {
    return blocks.size() == 0 && !writesRecords() && effects.isEmpty();
  }

  public long bytes() {
    return blocks.bytes() + recordBytes + otherBytes;
  }

  /** Returns the most that its records weigh. Packed in a batch, they may take less. */
  long recordBytes() {
    return recordBytes;
  }

  public static int weight(@Nullable StoredRecord record) {
    return record == null ? ITEM_BYTES : record.weight();
  }

  public static int weight(Effect effect) {
    if (effect instanceof Effect.Meta meta) {
      return ITEM_BYTES
          + 2 * (meta.key().length() + (meta.value() == null ? 0 : meta.value().length()));
    }
    if (effect instanceof Effect.SavePoint point) {
      return ITEM_BYTES + 2 * point.name().length() + point.thumbnail().length;
    }
    if (effect instanceof Effect.UndoItems undo) {
      return ITEM_BYTES
          + 3 * Long.BYTES * undo.revisions().size()
          + undo.debts().stream().mapToInt(Debt::weight).sum();
    }
    if (effect instanceof Effect.Undo undo) {
      return ITEM_BYTES + Long.BYTES * undo.cells().length;
    }
    return effect instanceof Effect.Operation operation
        ? 112 + 8 * operation.parameters().length
        : ITEM_BYTES;
  }

  private static <T> List<T> plus(List<T> list, T more) {
    List<T> all = list.isEmpty() ? new ArrayList<>() : list;
    all.add(more);
    return all;
  }
}
