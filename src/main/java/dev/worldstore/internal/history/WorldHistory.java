package dev.worldstore.internal.history;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.WorldState;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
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
  private final Engine engine;
  private final RecordTypes types;

  public WorldHistory(Engine engine, RecordTypes types) {
    this.engine = engine;
    this.types = types;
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
                  engine, selection, Scan.segments(db, selection), newestFirst, sortedRuns);
            });
    return StreamSupport.stream(new EditCursor(runs, engine.state().blocks(), newestFirst), false);
  }

  @Override
  public Page page(Filter filter, Order order, @Nullable String cursor, int limit) {
    return Paging.page(this, filter, order, cursor, limit);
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
    return reading(db -> Timeline.kept(db, Trimmer.retention(engine.state(), db)));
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
    return PastBlocks.read(engine, box, revision);
  }

  @Override
  public Rollback rollback(Filter filter, String actor) {
    Limits.text("The actor", actor, 0, Limits.ACTOR_CHARS);
    String refusal = engine.open().queue().refusal();
    if (refusal != null) {
      throw new WorldStoreException.ReadOnly(refusal);
    }
    return run(filter, new Restorer(engine, types, actor, null));
  }

  @Override
  public Rollback previewRollback(Filter filter, Consumer<? super Step> steps) {
    return run(filter, new Restorer(engine, types, MetaKeys.STORE_ACTOR, steps));
  }

  private Rollback run(Filter filter, Restorer restorer) {
    Selection selection = reading(db -> select(db, filter));
    Targets.find(engine, selection).forEachPart(part -> restorer.restore(part, selection));
    return restorer.result(covers(filter));
  }

  private Selection select(StorageReader db, Filter filter) {
    return Selection.of(filter, db.head(), filter.blocks().isEmpty() ? null : named(filter));
  }

  private IntPredicate named(Filter filter) {
    WorldState world = engine.state();
    Set<String> names =
        filter.blocks().stream()
            .map(name -> world.blockAliases().current().getOrDefault(name, name))
            .collect(Collectors.toSet());
    return id -> id != 0 && names.contains(EditCursor.name(world.blocks(), id));
  }

  private <R> R reading(Function<StorageReader, R> read) {
    engine.flush();
    try (StorageReader db = engine.open().read()) {
      return read.apply(db);
    }
  }
}
