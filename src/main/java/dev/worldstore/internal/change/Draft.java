package dev.worldstore.internal.change;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.Part;
import dev.worldstore.internal.engine.queue.ReadSet;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change that is being built: its writes, what it has read, and its cap. */
public final class Draft {
  private final WriteQueue queue;
  private final Metadata metadata;
  private final InstantSource clock;
  private final Mutation mutation = new Mutation(false);
  private final String actor;

  private final long capBytes;
  private @Nullable ReadSet reads;
  private long metaGrowth;
  private List<LongConsumer> afterCommit = List.of();
  private boolean committed;

  Draft(WriteQueue queue, Metadata metadata, InstantSource clock, String actor) {
    this.queue = queue;
    this.metadata = metadata;
    this.clock = clock;
    this.actor = Limits.text("The actor", actor, 0, Limits.ACTOR_CHARS);
    capBytes = queue.changeCapBytes();
    mutation.startedAt(queue.revision());
  }

  boolean commitsTo(WriteQueue other) {
    return queue.equals(other);
  }

  /** Returns the most that it may weigh. */
  public long capBytes() {
    return capBytes;
  }

  /** Returns an item of metadata as it is committed, without this draft's own writes. */
  public @Nullable String committedMeta(String key) {
    return metadata.get(key);
  }

  /** Returns its writes, to read them. */
  public Mutation mutation() {
    if (committed) {
      throw new IllegalStateException("This change is already committed; start another");
    }
    return mutation;
  }

  /** Returns its writes, to add so many bytes and edited blocks; refuses that past the cap. */
  public Mutation reserve(long bytes, long blocks) {
    if (bytes > capBytes - mutation().bytes()
        || blocks > Limits.CHANGE_BLOCKS - mutation.blocks().blocks()) {
      throw new WorldStoreException.LimitExceeded(
          "A change holds at most "
              + Limits.CHANGE_BLOCKS
              + " edited blocks and "
              + capBytes
              + " bytes. This one has "
              + mutation.blocks().blocks()
              + " and "
              + mutation.bytes()
              + ", and would gain "
              + blocks
              + " and "
              + bytes
              + "; commit it and go on in another");
    }
    return mutation;
  }

  public double fullness() {
    return Math.max(
        (double) mutation.bytes() / capBytes,
        (double) mutation.blocks().blocks() / Limits.CHANGE_BLOCKS);
  }

  /** Sets an item of metadata, or removes it for null. */
  public void setMeta(String key, @Nullable String value) {
    Limits.text("A property's name", key, 1, 2 * Limits.BLOCK_NAME_CHARS);
    if (value != null) {
      Limits.text("Property " + key, value, 0, Limits.META_VALUE_CHARS);
    }
    Effect.Meta write = new Effect.Meta(key, value);
    long growth = metaGrowth + metadata.growth(write);
    metadata.requireRoom(growth);
    reserve(Mutation.weight(write), 0).add(write);
    metaGrowth = growth;
  }

  /** Returns its last write to an item of metadata. */
  public Effect.@Nullable Meta ownMeta(String key) {
    List<Effect> effects = mutation().effects();
    for (int i = effects.size() - 1; i >= 0; i--) {
      if (effects.get(i) instanceof Effect.Meta meta && meta.key().equals(key)) {
        return meta;
      }
    }
    return null;
  }

  /** Sets an item of metadata, unless it has that value or this change has written it already. */
  public void ensureMeta(String key, @Nullable String value) {
    if (!Objects.equals(metadata.get(key), value) && ownMeta(key) == null) {
      setMeta(key, value);
    }
  }

  public ReadSet reads() {
    mutation();

    if (reads == null) {
      reads = new ReadSet();
    }
    return reads;
  }

  /** Makes another change's write to {@code key} a conflict. Call it before the read. */
  public void watch(Object key) {
    queue.watches().watch(reads(), key);
  }

  public void watch(ChunkPos chunk) {
    queue.watches().watchChunk(reads(), chunk);
  }

  public void watch(BlockPos block) {
    queue.watches().watchBlock(reads(), block);
  }

  /** If the change commits, the action gets its revision, on the committing thread. */
  public void afterCommit(LongConsumer action) {
    mutation();
    afterCommit = Stream.concat(afterCommit.stream(), Stream.of(action)).toList();
  }

  /** Returns the revision, or {@link WriteQueue#FULL} if the queue is full and it may not wait. */
  public long commit(boolean wait) {
    long revision = queue.commit(mutation(), reads, clock.millis(), actor, wait);
    if (revision != WriteQueue.FULL) {
      markCommitted(revision);
    }
    return revision;
  }

  /** Returns it as one of several changes that are committed together. */
  Part asPart() {
    if (reads != null) {
      // What it read could be written by an earlier one of the group, which is too late to refuse.
      throw new WorldStoreException.Invalid(
          "The change by '" + actor + "' has read, so it must be committed alone");
    }
    return new Part(mutation(), clock.millis(), actor);
  }

  void markCommitted(long revision) {
    committed = true;
    for (int i = 0; i < afterCommit.size(); i++) {
      afterCommit.get(i).accept(revision);
    }
  }
}
