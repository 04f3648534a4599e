package dev.worldstore.internal.change;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.record.RecordMapper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the positions of records that came from an edited JSON file agree with their values. Only
 * the game's type can find the position in a value, so this waits until that is registered.
 */
public final class EditedRecords {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");

  private final Drafts drafts;
  private final Metadata metadata;
  private final WorldReader reader;
  private final RecordReads reads;
  private final RecordLoader loader;

  public EditedRecords(
      Drafts drafts,
      Metadata metadata,
      WorldReader reader,
      RecordReads reads,
      RecordLoader loader) {
    this.drafts = drafts;
    this.metadata = metadata;
    this.reader = reader;
    this.reads = reads;
    this.loader = loader;
  }

  /** Does nothing unless an import has marked the type. A record that does not load stays put. */
  void reconcile(RecordDefinition<?> type) {
    String mark = MetaKeys.EDITED + type.name();
    if (metadata.get(mark) != null) {
      RecordWalk.over(reader, type.name(), saved -> reconcile(type, saved.key()));
      drafts.commitMeta(mark, null);
    }
  }

  private <T> boolean reconcile(RecordDefinition<T> type, RecordKey key) {
    Draft draft = drafts.start(MetaKeys.STORE_ACTOR);
    StoredRecord record = new RecordChanges(draft, reads, loader).get(key);
    if (record == null || record.attached()) {
      return false;
    }
    Position at = RecordMapper.linksOf(type, record, loader.decode(type, record)).position();
    if (at == null || record.movedTo(at).equals(record)) {
      return false;
    }
    draft.mutation().write(key, record.movedTo(at));
    draft.commit(true);
    LOG.warn(
        "Record {} was imported at {}, and is moved to {}, as its value says",
        key,
        record.position(),
        at);
    return true;
  }
}
