package dev.worldstore.internal.change;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.RecordQuery;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.storage.StorageReader;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the records of one type beside a running game, holding only a page of them in memory.
 * Each record is a change of its own, so a conflict or a failure costs only that one.
 */
public final class RecordWalk {
  /** Even a page of the largest records is no larger than the default queue. */
  public static final int PAGE = 8;

  private long done;
  private long failed;
  private @Nullable WorldStoreException firstFailure;

  private RecordWalk() {}

  /**
   * Gives each record, as it was saved, to {@code rewrite}, which reads it again through a change
   * and returns whether it committed one. It is called again after a conflict.
   */
  public static RecordWalk over(WorldReader reader, String type, Predicate<StoredRecord> rewrite) {
    RecordWalk walk = new RecordWalk();
    reader.beginFlushed().close();
    inPages(query -> saved(reader, query), RecordQuery.page(type, null, PAGE))
        .forEach(record -> walk.visit(record, rewrite));
    return walk;
  }

  /** Repeats a query for one page until no record is left. Each page is read when it is needed. */
  public static Stream<StoredRecord> inPages(
      Function<RecordQuery, List<StoredRecord>> read, RecordQuery query) {
    return Stream.iterate(
            read.apply(query),
            page -> !page.isEmpty(),
            page -> read.apply(query.paged(page.get(page.size() - 1).key(), query.limit())))
        .flatMap(List::stream);
  }

  /** Returns the answer to a query from what is saved, leaving the queue out. */
  public static List<StoredRecord> saved(WorldReader reader, RecordQuery query) {
    try (StorageReader db = reader.begin()) {
      return db.records(query);
    }
  }

  private void visit(StoredRecord record, Predicate<StoredRecord> rewrite) {
    while (true) {
      try {
        done += rewrite.test(record) ? 1 : 0;
        return;
      } catch (WorldStoreException.Conflict writtenMeanwhile) {
        // The next attempt reads what the other change wrote.
      } catch (WorldStoreException.Invalid
          | WorldStoreException.AlreadyExists
          | WorldStoreException.LimitExceeded e) {
        failed++;
        firstFailure = firstFailure == null ? e : firstFailure;
        return;
      }
    }
  }

  /** Returns how many records were rewritten, or throws if any could not be. */
  public long count(String type, String verb) {
    if (firstFailure != null) {
      throw new WorldStoreException.Invalid(
          done
              + " records of type '"
              + type
              + "' were "
              + verb
              + ", and "
              + failed
              + " stay as they are. The first: "
              + firstFailure.getMessage(),
          firstFailure);
    }
    return done;
  }
}
