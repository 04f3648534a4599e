package dev.worldstore.internal.change;

import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Records and replays a world's operations. */
public final class OperationLog implements Operations {
  private static final int SEGMENTS_A_READ = 8;

  private record Replayed(long operations, long revision, Duration duration) implements Report {}

  private record Stored(long revision, Effect.Operation saved) implements Raw {
    @Override
    public int code() {
      return saved.code();
    }

    @Override
    public double[] values() {
      return saved.parameters().clone();
    }
  }

  private final Access access;
  private final WorldReader reader;
  private final Durability durability;
  private final Metadata metadata;
  private final OperationTypes types;
  private final AtomicReference<@Nullable Thread> replaying = new AtomicReference<>();
  private volatile @Nullable WorldSpec spec;

  public OperationLog(
      Access access,
      WorldReader reader,
      Durability durability,
      Metadata metadata,
      List<OperationType> known) {
    this.access = access;
    this.reader = reader;
    this.durability = durability;
    this.metadata = metadata;
    types = new OperationTypes(known);
  }

  /** Returns whether this thread replays operations in a world that takes no commits. */
  boolean isReplayingReadOnly() {
    return !access.takesCommits() && isReplaying();
  }

  long worldRevision() {
    return reader.revision();
  }

  /** Returns whether the calling thread is inside a replay. */
  public boolean isReplaying() {
    return Thread.currentThread().equals(replaying.get());
  }

  /** Clamps the game's values, and hands {@code save} the result unless recording is off. */
  public Operation record(OperationType type, double[] values, Consumer<Effect> save) {
    if (replaying.get() != null && !isReplaying()) {
      throw new IllegalStateException(
          "Operation " + type + " cannot be recorded while another thread replays");
    }
    OperationValues operation;
    try {
      OperationDefinition definition = types.registered(type);
      if (isReplaying()) {
        // A clamp may move a value again that it has moved before.
        return definition.checked(0, values);
      }
      operation = definition.clamped(spec(), values);
    } catch (WorldStoreException.Invalid e) {
      throw new WorldStoreException.Invalid(
          "Operation " + type + " cannot be recorded: " + e.getMessage(), e);
    }
    save.accept(operation.toEffect());
    return operation;
  }

  @Override
  public Report replay(Runnable regenerate, Consumer<? super Operation> apply) {
    return replay(0, regenerate, apply);
  }

  @Override
  public Report replayAfter(long revision, Consumer<? super Operation> apply) {
    return replay(revision, () -> {}, apply);
  }

  @Override
  public List<Raw> rawAfter(long revision) {
    durability.flush();
    long last;
    try (StorageReader db = reader.begin()) {
      Limits.range("The revision", revision, 0, db.revision());
      Segment row = db.segmentAtOrBefore(Log.OPERATIONS, Segment.lastId(revision));
      List<Segment> next =
          row != null && row.lastRevision() > revision
              ? List.of(row)
              : db.segments(Log.OPERATIONS, Segment.firstId(revision + 1), Long.MAX_VALUE, 1);
      last = next.isEmpty() ? revision : next.get(0).lastRevision();
    }
    List<Raw> found = new ArrayList<>();
    forEach(revision, last, (saved, itsRevision) -> found.add(new Stored(itsRevision, saved)));
    // A row's range may end with changes that have no operation.
    return found.isEmpty() && last > revision ? rawAfter(last) : found;
  }

  private Report replay(long after, Runnable regenerate, Consumer<? super Operation> apply) {
    long start = System.nanoTime();
    if (!replaying.compareAndSet(null, Thread.currentThread())) {
      throw new IllegalStateException("World '" + access.slot() + "' is being replayed already");
    }
    try {
      durability.flush();
      reader.refresh();
      Head head = reader.head();
      Limits.range("The revision", after, 0, head.revision());
      long count = validate(after, head);
      regenerate.run();
      forEach(
          after, head.revision(), (saved, revision) -> apply.accept(types.decode(revision, saved)));
      return new Replayed(count, head.revision(), Duration.ofNanos(System.nanoTime() - start));
    } finally {
      replaying.set(null);
    }
  }

  private long validate(long after, Head head) {
    WorldSpec current = spec();
    long[] passed = {0};
    forEach(
        after,
        head.revision(),
        (saved, revision) -> {
          String problem = types.problem(current, revision, saved);
          if (problem != null) {
            long index = forEach(0, after, (earlier, itsRevision) -> {}) + passed[0];
            throw OperationTypes.rejected(index, revision, saved, problem);
          }
          passed[0]++;
        });
    if (after == 0 && passed[0] != head.counts().operations()) {
      throw new WorldStoreException.Damaged(
          "The log has "
              + passed[0]
              + " operations, and should have "
              + head.counts().operations());
    }
    return passed[0];
  }

  /** Returns how many it showed. The game's code runs between reads, so it never holds one open. */
  private long forEach(long after, long last, ObjLongConsumer<Effect.Operation> action) {
    long[] count = {0};
    long id;
    try (StorageReader db = reader.begin()) {
      Segment start = db.segmentAtOrBefore(Log.OPERATIONS, Segment.lastId(after));
      id =
          Segment.firstId(
              start != null && start.lastRevision() > after ? start.firstRevision() : after + 1);
    }
    List<Segment> page;
    do {
      try (StorageReader db = reader.begin()) {
        page = db.segments(Log.OPERATIONS, id, Segment.lastId(last), SEGMENTS_A_READ);
      }
      for (Segment segment : page) {
        EffectLog.forEachOperation(
            segment,
            (saved, revision) -> {
              if (revision > after && revision <= last) {
                action.accept(saved, revision);
                count[0]++;
              }
            });
        id = segment.id() + 1;
      }
    } while (page.size() == SEGMENTS_A_READ);
    return count[0];
  }

  /**
   * Parsing the spec is too slow for each stroke, and only an upgrade of the generator alters it.
   */
  private WorldSpec spec() {

    WorldSpec known = spec;
    if (known == null
        || !known.settings().equals(metadata.get(MetaKeys.GENERATOR_SETTINGS))
        || !known.generator().equals(metadata.get(MetaKeys.GENERATOR))
        || !Integer.toString(known.generatorVersion())
            .equals(metadata.get(MetaKeys.GENERATOR_VERSION))) {
      known = MetaKeys.spec(metadata.snapshot());
      spec = known;
    }
    return known;
  }
}
