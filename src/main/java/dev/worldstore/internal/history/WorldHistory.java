package dev.worldstore.internal.history;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.RecordHistory;
import dev.worldstore.internal.engine.Aliases;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The public face of a world's history. */
public final class WorldHistory implements History {
  private final Access access;
  private final WorldReader reader;
  private final BlockTable blocks;
  private final Aliases aliases;
  private final PastBlocks past;
  private final Rollbacks rollbacks;
  private final PastRecords records;
  private final Trimmer trimmer;

  public WorldHistory(
      Access access,
      WorldReader reader,
      BlockTable blocks,
      Aliases aliases,
      PastBlocks past,
      Rollbacks rollbacks,
      PastRecords records,
      Trimmer trimmer) {
    this.access = access;
    this.reader = reader;
    this.blocks = blocks;
    this.aliases = aliases;
    this.past = past;
    this.rollbacks = rollbacks;
    this.records = records;
    this.trimmer = trimmer;
  }

  @Override
  public Stream<Edit> edits(Filter filter, Order order) {
    return edits(filter, order, OrderedRuns.SORTED_RUNS);
  }

  Stream<Edit> edits(Filter filter, Order order, int sortedRuns) {
    boolean newestFirst = order == Order.NEWEST_FIRST;
    OrderedRuns runs =
        reading(
            db -> {
              Selection selection = select(db, filter);
              return new OrderedRuns(
                  reader, selection, Scan.segments(db, selection), newestFirst, sortedRuns);
            });
    return StreamSupport.stream(new EditCursor(runs, blocks, newestFirst), false);
  }

  @Override
  public Page page(Filter filter, Order order, @Nullable String cursor, int limit) {
    return Paging.page(this, filter, order, cursor, limit);
  }

  @Override
  public Filter resolve(Filter typed) {
    return reading(
        db -> {
          Filter filter = typed;
          if (!typed.actors().isEmpty()) {
            filter =
                filter.by(
                    TypedNames.ofActors(Actors.known(db, typed.actors())).find(typed.actors()));
          }
          if (!typed.blocks().isEmpty()) {
            Set<String> known = new HashSet<>(db.blockNames().values());
            known.addAll(aliases.current().keySet());
            known.addAll(known.stream().map(aliases::shown).toList());
            filter = filter.ofBlock(TypedNames.ofBlocks(known).find(typed.blocks()));
          }
          return filter;
        });
  }

  @Override
  public RecordHistory records() {
    return records;
  }

  @Override
  public boolean covers(Filter filter) {
    return reading(db -> Timeline.covers(db, filter));
  }

  @Override
  public boolean covers(Box box, long revision) {
    return reading(db -> PastBlocks.isExact(db, box, revision));
  }

  @Override
  public Kept kept() {
    return reading(db -> Timeline.kept(db, trimmer.retention(db)));
  }

  @Override
  public Instant timeOf(long revision) {
    return reading(db -> Timeline.timeOf(db, revision));
  }

  @Override
  public long revisionAt(Instant time) {
    return reading(db -> Timeline.revisionAt(db, time));
  }

  @Override
  public Blocks readBlocks(Box box, long revision) {
    return past.read(box, revision);
  }

  @Override
  public Rollback rollback(Filter filter, String actor, RollbackOption... options) {
    Limits.text("The actor", actor, 0, Limits.ACTOR_CHARS);
    access.requireOpen();
    access.requireCommits();
    return run(filter, actor, options, null);
  }

  @Override
  public Rollback previewRollback(
      Filter filter, Consumer<? super Step> steps, RollbackOption... options) {
    return run(filter, MetaKeys.STORE_ACTOR, options, steps);
  }

  private Rollback run(
      Filter filter,
      String actor,
      RollbackOption[] options,
      @Nullable Consumer<? super Step> preview) {
    RollbackRequest request =
        reading(
            db ->
                new RollbackRequest(
                    select(db, filter),
                    db.revision(),
                    actor,
                    Set.copyOf(List.of(options)),
                    preview));
    RollbackResult result = rollbacks.run(request);
    result.complete = reading(db -> Timeline.covers(db, filter) || Timeline.explainsEveryEdit(db));
    return result;
  }

  private Selection select(StorageReader db, Filter filter) {
    return Selection.of(filter, db.head(), filter.blocks().isEmpty() ? null : named(filter));
  }

  private IntPredicate named(Filter filter) {

    Set<String> names = filter.blocks().stream().map(aliases::shown).collect(Collectors.toSet());
    return id -> id != 0 && names.contains(EditCursor.name(blocks, id));
  }

  private <R> R reading(Function<StorageReader, R> read) {

    try (StorageReader db = reader.beginFlushed()) {
      return read.apply(db);
    }
  }
}
