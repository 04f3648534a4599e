package dev.worldstore.internal.change;

import dev.worldstore.RecordKey;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.RecordReads;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.record.RecordLoader;
import dev.worldstore.internal.record.RecordMapper;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists the saved records of a type in indexes that it has gained. The metadata names a type's
 * indexes only while they are whole, so a build that is cut short starts again at the next open.
 */
public final class IndexBuilder {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final int FILTER_BITS = 1 << 25;

  private final Drafts drafts;
  private final Metadata metadata;
  private final RecordReads reads;
  private final RecordLoader loader;

  public IndexBuilder(Drafts drafts, Metadata metadata, RecordReads reads, RecordLoader loader) {
    this.drafts = drafts;
    this.metadata = metadata;
    this.reads = reads;
    this.loader = loader;
  }

  boolean isCurrent(RecordDefinition<?> type) {
    String signature = type.indexSignature();
    return signature == null
        || signature.equals(metadata.get(MetaKeys.INDEXES + type.name()))
        || !hasRecords(type);
  }

  /** Saves what history is to keep of a type, as its records may be deleted before any is put. */
  private void declare(RecordDefinition<?> type) {
    String key = MetaKeys.TRACKING + type.name();
    String text = type.traits().tracking().text();
    if (!Objects.equals(text, metadata.get(key)) && (text == null || hasRecords(type))) {
      drafts.commitMeta(key, text);
    }
  }

  void buildIfNew(RecordDefinition<?> type) {
    declare(type);
    if (isCurrent(type)) {
      return;
    }
    drafts.commitMeta(MetaKeys.INDEXES + type.name(), null);

    for (RecordKey after = null; ; ) {
      List<StoredRecord> page = reads.find(RecordQuery.page(type.name(), after, RecordWalk.PAGE));
      if (page.isEmpty()) {
        requireUnique(type);
        drafts.commitMeta(MetaKeys.INDEXES + type.name(), type.indexSignature());
        return;
      }
      try {
        after = reindex(drafts.start(MetaKeys.STORE_ACTOR), type, page);
      } catch (WorldStoreException.Conflict deletedMeanwhile) {
        LOG.debug("Indexing a page again", deletedMeanwhile);
      }
    }
  }

  /** Commits as much of a page as fits a change, and returns the last key done. */
  private RecordKey reindex(Draft draft, RecordDefinition<?> type, List<StoredRecord> page) {
    RecordChanges records = new RecordChanges(draft, reads, loader);
    int done = 0;
    do {
      StoredRecord record = records.get(page.get(done++).key());
      if (record != null) {
        StoredRecord indexed = withKeys(loader, type, record);

        if (!indexed.equals(record)) {
          draft.mutation().write(record.key(), indexed);
        }
      }
    } while (done < page.size() && draft.fullness() < 0.5);
    draft.commit(true);
    return page.get(done - 1).key();
  }

  static <T> StoredRecord withKeys(
      RecordLoader loader, RecordDefinition<T> type, StoredRecord record) {
    try {
      List<String> keys =
          RecordMapper.linksOf(type, record, loader.decode(type, record)).indexKeys();
      var links =
          new StoredRecord.Links(record.position(), record.attached(), record.parent(), keys);
      return record.relinked(record.key(), links);
    } catch (WorldStoreException.Invalid e) {
      LOG.warn("{}; it is kept, but is left out of the new indexes", e.getMessage());
      return record;
    }
  }

  /** Asks the finished index about each unique key whose hash has come before. */
  private void requireUnique(RecordDefinition<?> type) {
    if (type.traits().indexes().stream().noneMatch(RecordDefinition.Index::unique)) {
      return;
    }
    BitSet seen = new BitSet(FILTER_BITS);
    RecordWalk.inPages(reads::find, RecordQuery.page(type.name(), null, RecordWalk.PAGE))
        .flatMap(record -> record.indexKeys().stream())
        .filter(type::isUnique)
        .forEach(
            indexKey -> {
              int bit = Math.floorMod(Digests.text(indexKey), FILTER_BITS);
              if (seen.get(bit)) {
                requireOneHolder(type, indexKey);
              }
              seen.set(bit);
            });
  }

  private void requireOneHolder(RecordDefinition<?> type, String indexKey) {
    List<StoredRecord> holders =
        reads.find(RecordQuery.byIndex(type.name(), indexKey).paged(null, 2));
    if (holders.size() > 1) {
      throw new WorldStoreException.AlreadyExists(
          "A unique index cannot be built: records "
              + holders.get(0).key()
              + " and "
              + holders.get(1).key()
              + " both have "
              + indexKey);
    }
  }

  private boolean hasRecords(RecordDefinition<?> type) {
    return !reads.find(RecordQuery.page(type.name(), null, 1)).isEmpty();
  }
}
