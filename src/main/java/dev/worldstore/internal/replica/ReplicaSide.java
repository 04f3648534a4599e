package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.Replication;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.engine.StateReplacer;
import dev.worldstore.internal.engine.UsageMeter;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.engine.queue.Mode;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.history.WorldSavePoints;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Threads;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Applies a source's frames. Each message is durable before the next is taken, so the saved head is
 * always where the replica stands, and is all that it needs to go on after a crash.
 */
public final class ReplicaSide implements Replication.Replica {
  private static final int LONGEST_REFUSAL = 2000;

  private final Access access;
  private final WorldReader reader;
  private final WriteQueue queue;
  private final Writer writer;
  private final StateReplacer replacer;
  private final Metadata metadata;
  private final BlockTable blocks;
  private final UsageMeter usage;
  private final InstantSource clock;
  private final Notifier notifier;
  private final OwnIdentity identity;
  private final WorldSavePoints savePoints;
  private final Assembler assembler = new Assembler();
  private Hello.@Nullable Comparison comparison;
  private Replication.@Nullable Refused divergence;
  private boolean repairing;
  private volatile long sourceRevision;
  private volatile boolean promoted;

  public ReplicaSide(
      Access access,
      WorldReader reader,
      WriteQueue queue,
      Writer writer,
      StateReplacer replacer,
      Metadata metadata,
      BlockTable blocks,
      UsageMeter usage,
      InstantSource clock,
      Notifier notifier,
      OwnIdentity identity,
      WorldSavePoints savePoints) {
    this.access = access;
    this.reader = reader;
    this.queue = queue;
    this.writer = writer;
    this.replacer = replacer;
    this.metadata = metadata;
    this.blocks = blocks;
    this.usage = usage;
    this.clock = clock;
    this.notifier = notifier;
    this.identity = identity;
    this.savePoints = savePoints;
  }

  @Override
  public synchronized byte[] hello(Replication.Request request) {
    Mark mark = settledMark();
    assembler.close();
    sourceRevision = 0;
    repairing = request == Replication.Request.REPAIR;
    boolean listed =
        repairing && comparison != null && comparison.chunks().size() <= Hello.MAX_CHUNKS;
    return new Hello(request, follows(), mark, identity.get(), listed ? comparison : null).encode();
  }

  @Override
  public synchronized Replication.Result apply(byte[] bytes) {
    Mark own = settledMark();
    Frame frame = Wire.untrusted(() -> Frame.decode(bytes));
    Frame.Header header = frame.header();
    if (header.kind() == Frame.Kind.REFUSAL) {
      throw Wire.untrusted(() -> refusalIn(frame));
    }
    if (header.spec() != Identity.of(metadata, 0).spec()) {
      throw new Replication.Refused(
          Replication.Reason.SPEC, "The frame is from a world with another seed or generator");
    }
    Replication.Result result =
        switch (header.kind()) {
          case WELCOME -> welcome(frame, own);
          case CHANGES, STATE ->
              isPast(header, own) ? Replication.Result.DUPLICATE : collect(frame, own);
          case DIGESTS -> collect(frame, own);
          default ->
              throw new Replication.Refused(
                  Replication.Reason.DAMAGED, "A hello goes to the source, not to a replica");
        };
    sourceRevision = Math.max(sourceRevision, header.mark().revision());
    return result;
  }

  private static Replication.Refused refusalIn(Frame frame) {
    ByteSource in = frame.alone().next();
    return new Replication.Refused(
        Wire.choice(in, Replication.Reason.values()),
        Limits.text("The refusal", in.text(), 0, LONGEST_REFUSAL).replaceAll("\\p{Cc}", " "));
  }

  /** Starts to follow the source, if the welcome answers this world's own hello. */
  private Replication.Result welcome(Frame frame, Mark own) {
    boolean ours =
        Wire.untrusted(
            () -> {
              ByteSource in = frame.alone().next();
              boolean repair =
                  Wire.choice(in, Replication.Request.values()) == Replication.Request.REPAIR;
              return Wire.mark(in).equals(own) && repair == repairing;
            });
    UUID source = frame.header().source();
    if (source.equals(follows())) {
      return ours ? Replication.Result.ACCEPTED : Replication.Result.DUPLICATE;
    }
    if (!ours) {
      throw new Replication.Refused(
          Replication.Reason.TIMELINE, "The frame answers another replica's hello");
    }
    saveFollows(source.toString());
    return Replication.Result.ACCEPTED;
  }

  /** Returns whether a message leads to where this world has been; refuses another timeline's. */
  private boolean isPast(Frame.Header header, Mark own) {
    if (!header.source().equals(follows())) {
      throw new Replication.Refused(
          Replication.Reason.TIMELINE,
          "The frame is from world "
              + header.source()
              + ", which has not accepted this replica's hello");
    }
    long revision = header.mark().revision();
    if (repairing && header.kind() == Frame.Kind.STATE && revision >= own.revision()) {
      return false;
    }
    if (divergence != null) {
      throw new Replication.Refused(divergence.reason(), String.valueOf(divergence.getMessage()));
    }
    if (revision > own.revision()) {
      return false;
    }
    try (StorageReader db = reader.begin()) {
      Mark then = PastMarks.markAt(db, revision);
      if (then != null) {
        PastMarks.requireEqual(header.mark(), then);
      }
    }
    return true;
  }

  private Replication.Result collect(Frame frame, Mark own) {
    if (assembler.has(frame)) {
      return Replication.Result.DUPLICATE;
    }
    assembler.add(frame);
    if (!frame.last()) {
      return Replication.Result.PART;
    }
    Mark mark = frame.header().mark();
    try (assembler) {
      comparison = null;
      return switch (frame.header().kind()) {
        case CHANGES -> applyChanges(mark, own);
        case STATE -> applyState(mark);
        default -> compare(mark);
      };
    }
  }

  private Replication.Result applyChanges(Mark after, Mark own) {
    ChangesIn changes = Wire.untrusted(() -> new ChangesIn(assembler.reader(), after));
    if (changes.firstRevision() > own.revision() + 1) {
      throw new Replication.Refused(
          Replication.Reason.GAP,
          "The replica is at revision "
              + own.revision()
              + ", and the changes begin at "
              + changes.firstRevision());
    }
    PastMarks.requireEqual(changes.markAt(own.revision()), own);
    List<Entry> entries =
        Wire.untrusted(() -> changes.checkedAfter(own.revision(), metadata.snapshot()));
    Replay replay = new Replay(queue, blocks, usage, changes::blockName);
    List<Mutation> translated =
        Wire.untrusted(() -> entries.stream().map(replay::translate).toList());
    usage.raiseLastId(changes.lastId());
    Set<ChunkPos> redraw = new HashSet<>();
    try {
      for (int i = 0; i < entries.size(); i++) {
        replay.commit(entries.get(i), translated.get(i));
        entries.get(i).addChunksTo(redraw);
      }
    } finally {
      notifier.chunksChanged(redraw);
    }
    Mark reached = settledMark();
    if (!reached.equals(after)) {
      divergence = PastMarks.diverged(after, reached);
      throw divergence;
    }
    return Replication.Result.CHANGES;
  }

  private Replication.Result applyState(Mark mark) {
    StateIn state =
        new StateIn(
            names -> new Replay(queue, blocks, usage, names),
            assembler.reader(),
            mark,
            clock.millis(),
            notifier.hasListeners());
    notifier.chunksChanged(state.install(replacer));
    repairing = false;
    divergence = null;
    return Replication.Result.STATE;
  }

  private Replication.Result compare(Mark source) {
    try (StorageReader db = reader.begin()) {
      ChunkDigests digests = new ChunkDigests(db, blocks);
      comparison =
          new Hello.Comparison(source, Wire.untrusted(() -> digests.compare(assembler.reader())));
    }
    return Replication.Result.COMPARED;
  }

  @Override
  public long sourceRevision() {
    return sourceRevision;
  }

  @Override
  public synchronized List<ChunkPos> differingChunks() {
    if (comparison == null) {
      throw new IllegalStateException(
          "No comparison has ended since the world last changed; send hello(Request.COMPARE)");
    }
    return comparison.chunks();
  }

  @Override
  public synchronized void promote() {
    settledMark();
    assembler.close();
    saveFollows(null);
    promoted = true;
    queue.setMode(Mode.READ_WRITE);
    savePoints.resume();
  }

  boolean isPromoted() {
    return promoted;
  }

  private Mark settledMark() {
    if (promoted) {
      throw noReplica(access.slot());
    }
    access.requireWritable();
    try (StorageReader db = reader.beginFlushed()) {
      return db.head().mark();
    }
  }

  private UUID follows() {
    String source = metadata.get(MetaKeys.REPLICA_OF);
    return source == null ? Hello.NOBODY : UUID.fromString(source);
  }

  /**
   * Saves the source's id without a revision, because a revision of its own would take the replica
   * off the source's timeline.
   */
  private void saveFollows(@Nullable String source) {
    Threads.join(
        writer.update(
            (db, head) -> {
              db.putMeta(MetaKeys.REPLICA_OF, source);
              return head;
            }));
    metadata.apply(new Effect.Meta(MetaKeys.REPLICA_OF, source));
  }

  /** Waits on another thread, because a frame that is being applied may be stuck on the disk. */
  void close(Deadline deadline) {
    deadline.await(CompletableFuture.runAsync(this::dropMessage, Threads.CALLBACKS));
  }

  private synchronized void dropMessage() {
    assembler.close();
  }

  static IllegalStateException noReplica(String slot) {
    return new IllegalStateException(
        "World '" + slot + "' is no replica; WorldOptions.asReplica opens one");
  }
}
