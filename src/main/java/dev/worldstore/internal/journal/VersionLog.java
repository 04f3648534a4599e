package dev.worldstore.internal.journal;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Debt;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The log of records' versions. A change that is kept leaves the record as it was before and then
 * as it was after, so no version depends on an earlier row. One record's entries are in order.
 */
public final class VersionLog extends RecordLog<VersionLog.Entry> {
  public static final VersionLog INSTANCE = new VersionLog();

  /** The key under which the notes of item rollbacks are found. No record has it. */
  public static final RecordKey ROLLBACKS = new RecordKey("", "");

  private static final int ENTRY_WEIGHT = 32;

  /**
   * A record that is put or deleted, a type's new declaration, or a rollback's note.
   *
   * @param before whether it shows the record as the change found it
   */
  public record Entry(long revision, boolean before, Effect effect) {
    public RecordKey key() {
      if (effect instanceof Effect.PutRecord put) {
        return put.record().key();
      } else if (effect instanceof Effect.DeleteRecord delete) {
        return delete.key();
      }
      return effect instanceof Effect.Meta meta ? new RecordKey(meta.key(), "") : ROLLBACKS;
    }

    public @Nullable StoredRecord record() {
      return effect instanceof Effect.PutRecord put ? put.record() : null;
    }
  }

  private VersionLog() {
    super(Log.VERSIONS);
  }

  /** Returns the key under which a type's declarations are found. */
  public static RecordKey declarationsOf(String type) {
    return new RecordKey(MetaKeys.TRACKING + type, "");
  }

  @Override
  int weight(Entry entry) {
    if (entry.effect instanceof Effect.UndoItems undo) {
      return ENTRY_WEIGHT
          + Long.BYTES * undo.revisions().size()
          + undo.debts().stream().mapToInt(Debt::weight).sum();
    }
    StoredRecord record = entry.record();
    return record == null ? ENTRY_WEIGHT + entry.key().id().length() : record.weight();
  }

  @Override
  void addKeys(Entry entry, Set<Long> keys) {
    keys.add(keyOf(entry.key()));
  }

  @Override
  void write(ByteSink out, List<Entry> entries, long firstRevision) {
    for (Entry entry : entries) {
      out.unsigned(2 * (entry.revision - firstRevision) + (entry.before ? 1 : 0));
      EffectCodec.write(out, entry.effect);
    }
  }

  @Override
  List<Entry> read(ByteSource in, Segment row) {
    List<Entry> entries = new ArrayList<>();
    while (in.remaining() > 0) {
      in.within(entries.size(), 0, ROW_WEIGHT / ENTRY_WEIGHT);
      long place = in.unsigned();
      long revision = revision(in, row, row.firstRevision() + place / 2);
      entries.add(new Entry(revision, place % 2 == 1, EffectCodec.read(in)));
    }
    return entries;
  }
}
