package dev.worldstore.internal.journal;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Mark;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;

/**
 * One change as the journal has it. Block ids are the stored ids of the world that it was read
 * from.
 *
 * @param mark the world after it
 */
public record Entry(Mark mark, ChangeLog.Stamp stamp, EditLog edits, List<Effect> effects) {
  /** Returns a change as the one that follows a mark, working out the mark that it leads to. */
  public static Entry after(
      Mark previous,
      ChangeLog.Stamp stamp,
      EditLog edits,
      List<Effect> effects,
      IntToLongFunction nameHash) {
    long byEdits = 0;
    for (int i = 0; i < edits.size(); i++) {
      byEdits += edits.hashChange(i, nameHash);
    }
    return after(previous, stamp, edits, effects, byEdits);
  }

  /** The same, given what its edits added to the content hash. */
  static Entry after(
      Mark previous, ChangeLog.Stamp stamp, EditLog edits, List<Effect> effects, long byEdits) {
    long added = byEdits;
    long meta = 0;
    for (Effect effect : effects) {
      if (effect instanceof Effect.HashChange change) {
        added += change.added();
      } else if (effect instanceof Effect.Meta item) {
        meta += Digests.meta(item);
      } else if (effect instanceof Effect.OnPoint write) {
        meta += Digests.point(write);
      }
    }
    long chain =
        Digests.chain(
            previous.chainHash(), stamp.time(), Digests.text(stamp.actor()), added + meta);
    return new Entry(
        new Mark(previous.revision() + 1, chain, previous.contentHash() + added),
        stamp,
        edits,
        effects);
  }

  /**
   * Returns whether an effect counts in the mark. A {@link Effect.HashChange} stands for the rest.
   */
  static boolean isInChain(Effect effect) {
    return effect instanceof Effect.HashChange
        || effect instanceof Effect.Meta
        || effect instanceof Effect.OnPoint;
  }

  /** Adds the chunks that it writes to. */
  public void addChunksTo(Set<ChunkPos> chunks) {
    for (int i = 0; i < edits.size(); i++) {
      chunks.add(edits.chunk(i));
    }
    for (Effect effect : effects) {
      if (effect instanceof Effect.OnChunk write) {
        chunks.add(write.chunk());
      }
    }
  }
}
