package dev.worldstore.internal.history;

import dev.worldstore.SavePoints;
import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Autosaves;
import dev.worldstore.internal.change.Draft;
import dev.worldstore.internal.change.Drafts;
import dev.worldstore.internal.change.RecordTypes;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.Untrusted;
import dev.worldstore.internal.storage.PointTable;
import dev.worldstore.internal.storage.StorageReader;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A world's save points. Saving and deleting are effects of ordinary changes, which the writer
 * carries out; {@link PointReturn} does the returning.
 */
public final class WorldSavePoints implements SavePoints {
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and only handed out as a copy.
  private record Listed(
      String name, long revision, Instant time, String contentHash, long pinnedBytes, byte[] image)
      implements Point {
    @Override
    public Optional<byte[]> thumbnail() {
      return image.length == 0 ? Optional.empty() : Optional.of(image.clone());
    }
  }

  private final Access access;
  private final WorldReader reader;
  private final WriteQueue queue;
  private final Metadata metadata;
  private final Drafts drafts;
  private final Autosaves autosaves;
  private final RecordTypes types;
  private final Notifier notifier;
  private final InstantSource clock;
  private final boolean hasTerrain;
  private final ReentrantLock returning = new ReentrantLock();

  /** The names as committed. Only this class changes them once the world takes commits. */
  private @Nullable Set<String> names;

  public WorldSavePoints(
      Access access,
      WorldReader reader,
      WriteQueue queue,
      Metadata metadata,
      Drafts drafts,
      Autosaves autosaves,
      RecordTypes types,
      Notifier notifier,
      InstantSource clock,
      boolean hasTerrain) {
    this.access = access;
    this.reader = reader;
    this.queue = queue;
    this.metadata = metadata;
    this.drafts = drafts;
    this.autosaves = autosaves;
    this.types = types;
    this.notifier = notifier;
    this.clock = clock;
    this.hasTerrain = hasTerrain;
  }

  @Override
  public long save(String name) {
    return save(name, new byte[0]);
  }

  @Override
  public synchronized long save(String name, byte[] thumbnail) {
    var save =
        new Effect.SavePoint(Untrusted.pointName(name), Untrusted.thumbnail(thumbnail).clone());
    Set<String> taken = names();
    if (taken.size() >= Limits.SAVE_POINTS && !taken.contains(name)) {
      throw new WorldStoreException.LimitExceeded(
          "A world has at most " + Limits.SAVE_POINTS + " save points; delete or replace one");
    }
    long revision = commit(save);
    taken.add(name);
    return revision;
  }

  @Override
  public synchronized boolean delete(String name) {
    if (names().contains(name)) {
      commit(new Effect.DeletePoint(name));
    }
    return names().remove(name);
  }

  private Set<String> names() {
    access.requireOpen();
    access.requireCommits();
    if (names == null) {
      try (StorageReader db = reader.begin()) {
        names = new HashSet<>(db.points().list().stream().map(PointItem.Point::name).toList());
      }
    }
    return names;
  }

  private long commit(Effect.OnPoint write) {
    Draft draft = drafts.start(MetaKeys.STORE_ACTOR);
    draft.mutation().add(write);
    return draft.commit(true);
  }

  @Override
  public List<Point> list() {
    try (StorageReader db = reader.beginFlushed()) {
      PointTable table = db.points();
      return table.list().stream().map(point -> describe(table, point)).toList();
    }
  }

  private static Point describe(PointTable table, PointItem.Point point) {
    List<PointItem> picture =
        table.page(table.find(PointTable.LIST, List.of(PointItem.Thumbnail.PREFIX + point.name())));
    return new Listed(
        point.name(),
        point.revision(),
        Instant.ofEpochMilli(point.time()),
        Digests.hex(point.contentHash()),
        table.bytes(point.revision()),
        picture.isEmpty() ? new byte[0] : ((PointItem.Thumbnail) picture.get(0)).image());
  }

  @Override
  public Returned returnTo(String name) {
    // A mistyped name must not disturb the changes that other threads are building.
    synchronized (this) {
      if (!names().contains(name)) {
        throw notFound(name);
      }
    }
    return run(name);
  }

  /** Finishes a return that was cut short, once the world takes commits. */
  public void resume() {
    String name = metadata.get(MetaKeys.RETURNING_TO);
    if (name == null || !access.takesCommits()) {
      return;
    }
    try {
      run(name);
    } catch (WorldStoreException.NotFound salvaged) {
      // A repair could not keep the points, and the world must still open.
      Mutation end = new Mutation(true);
      end.add(new Effect.Meta(MetaKeys.RETURNING_TO, null));
      queue.refuseStartedBefore(
          queue.commit(end, null, clock.millis(), MetaKeys.STORE_ACTOR, true));
      notifier.warn(
          new Warning(
              Warning.Kind.DAMAGE_FOUND,
              "The return to save point '" + name + "' stays unfinished, because the point is lost",
              salvaged));
    }
  }

  private Returned run(String name) {
    if (!returning.tryLock()) {
      throw new WorldStoreException.Conflict("Another thread is returning to a save point");
    }
    long start = queue.revision();
    long refusedBefore = queue.refuseStartedBefore(Long.MAX_VALUE);
    try {
      List<PointItem.Point> points = pointsFrom(name);
      start = queue.revision();
      PointReturn work = new PointReturn(reader, queue, clock, points);
      work.begin(isUnderWay());
      // A change that starts after the last commit is not refused, so it must find no marks.
      autosaves.dropMarks();
      Returned returned = work.finish();
      types.recheck();
      notifier.chunksChanged(returned.chunks());
      notifier.recordsChanged(returned.records());
      requireReached(points.get(0));
      return returned;
    } finally {
      // After a failure in the middle, only another return can make the world whole.
      if (!isUnderWay()) {
        queue.refuseStartedBefore(
            queue.revision() > start ? queue.revision() : Math.min(refusedBefore, start));
      }
      returning.unlock();
    }
  }

  private boolean isUnderWay() {
    return metadata.get(MetaKeys.RETURNING_TO) != null;
  }

  private List<PointItem.Point> pointsFrom(String name) {
    try (StorageReader db = reader.beginFlushed()) {
      List<PointItem.Point> points =
          db.points().list().stream().dropWhile(point -> !point.name().equals(name)).toList();
      if (points.isEmpty()) {
        throw notFound(name);
      }
      if (hasTerrain && !isUnderWay()) {
        requireSameGenerator(db.points(), points);
      }
      return points;
    }
  }

  /** The open world's terrain is the new generator's, so the old edits would lie on other land. */
  private void requireSameGenerator(PointTable table, List<PointItem.Point> points) {
    List<PointItem> spec = new ArrayList<>();
    MetaKeys.of(MetaKeys.spec(metadata.snapshot()))
        .forEach((key, value) -> spec.add(new PointItem.Meta(key, value)));
    for (PointItem.Point point : points) {
      List<PointTable.Match> matches = table.compare(point.revision(), spec);
      if (matches.contains(PointTable.Match.DIFFERENT)) {
        throw new WorldStoreException.SpecMismatch(
            "Save point '"
                + points.get(0).name()
                + "' is from before an upgrade of the generator. Return to it in the world opened"
                + " without a terrain; the game's next open then upgrades it again");
      }
      for (int i = matches.size() - 1; i >= 0; i--) {
        if (matches.get(i) == PointTable.Match.SAME) {
          spec.remove(i);
        }
      }
    }
  }

  private void requireReached(PointItem.Point point) {
    try (StorageReader db = reader.beginFlushed()) {
      if (db.head().mark().contentHash() != point.contentHash()) {
        throw new WorldStoreException.Damaged(
            "Returning to save point '"
                + point.name()
                + "' gave other contents than it had; some of its rows are lost");
      }
    }
  }

  private WorldStoreException notFound(String name) {
    return new WorldStoreException.NotFound(
        "World '" + access.slot() + "' has no save point '" + name + "'");
  }
}
