package dev.worldstore.internal.replica;

import dev.worldstore.internal.engine.queue.BlockWrites;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.Stamps;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/** Writes consecutive changes as one message, in the journal's own encodings. */
final class ChangesOut {
  /** The most that a message may weigh. The state is sent in place of a heavier change. */
  static final long MAX_WEIGHT = 32 << 20;

  private static final int RUN_WEIGHT = 40;

  private ChangesOut() {}

  /** Returns about the memory that a change takes on the replica. */
  static long weight(Entry entry) {
    long weight = 0;
    for (int i = 0; i < entry.edits().size(); i++) {
      weight += runWeight(entry.edits().length(i));
    }
    for (Effect effect : entry.effects()) {
      weight += weight(effect);
    }
    return weight;
  }

  static long runWeight(int length) {
    return RUN_WEIGHT + 2L * length;
  }

  static long weight(Effect effect) {
    if (effect instanceof Effect.OnChunk write) {
      return BlockWrites.weight(write);
    }
    return effect instanceof Effect.PutRecord put
        ? Mutation.weight(put.record())
        : Mutation.weight(effect);
  }

  static void write(
      MessageWriter out, Mark before, List<Entry> entries, long lastId, IntFunction<String> names) {
    long first = before.revision() + 1;
    long chainAfter = entries.get(entries.size() - 1).mark().chainHash();
    ChangeLog stamps =
        new ChangeLog(
            before, chainAfter, Stamps.copyOf(entries.stream().map(Entry::stamp).toList()));
    out.add(
        new ByteSink()
            .unsigned(before.revision())
            .unsigned(lastId)
            .sized(stamps.toSegment().data()));
    BitSet used = new BitSet();
    EditLog runs = new EditLog();
    for (Entry entry : entries) {
      EditLog edits = entry.edits();
      for (int i = 0; i < edits.size(); i++) {
        if (runs.size() == EditLog.SEGMENT_RUNS) {
          out.add(runs.write(Wire.item(Wire.Item.RUNS), first));
          runs.clear();
        }
        runs.add(edits, i);
        used.set(edits.oldBlock(i));
        used.set(edits.newBlock(i));
      }
      for (Effect effect : entry.effects()) {
        out.add(Wire.effect(entry.mark().revision(), effect));
        if (effect instanceof Effect.PutBlocks put) {
          for (char id : VoxelCodec.palette(put.blocks().encoded())) {
            used.set(id);
          }
        }
      }
    }
    if (runs.size() > 0) {
      out.add(runs.write(Wire.item(Wire.Item.RUNS), first));
    }
    used.clear(0);
    used.stream()
        .forEach(id -> out.add(Wire.effect(first, new Effect.BlockName(id, names.apply(id)))));
    out.finish();
  }
}
