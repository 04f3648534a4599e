package dev.worldstore.internal.replica;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.EffectCodec;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Untrusted;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A message of changes, read whole and checked against its own chain. */
final class ChangesIn {
  private final PeerBlocks blocks = new PeerBlocks();
  private final Mark before;
  private final long lastId;
  private final List<EditLog> edits = new ArrayList<>();
  private final List<List<Effect>> effects = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private long weight;

  /** Reads the changes that must lead to {@code after}. */
  ChangesIn(MessageReader message, Mark after) {
    ByteSource in = message.next();
    long first = Wire.revision(in) + 1;
    lastId = Wire.lastId(in);
    ChangeLog stamps =
        ChangeLog.of(new Segment(Segment.firstId(first), after.revision(), 0, 0, 0, in.sized()));
    in.expectEnd();
    before = stamps.before();
    for (ChangeLog.Stamp stamp : stamps.stamps()) {
      Limits.text("The actor", stamp.actor(), 0, Limits.ACTOR_CHARS);
      Untrusted.seconds(Math.floorDiv(stamp.time(), 1000));
      edits.add(new EditLog());
      effects.add(new ArrayList<>());
    }
    while (message.hasNext()) {
      read(message.next(), first, after.revision());
    }
    Mark mark = before;
    for (int i = 0; i < edits.size(); i++) {
      entries.add(
          Entry.after(
              mark, stamps.stamps().get(i), edits.get(i), effects.get(i), blocks.lookup::hash));
      mark = entries.get(i).mark();
    }
    if (!mark.equals(after)) {
      throw new WorldStoreException.Damaged(
          "The changes up to revision " + after.revision() + " do not give its hashes");
    }
  }

  private void read(ByteSource in, long first, long last) {
    switch (Wire.choice(in, Wire.Item.values())) {
      case RUNS -> {
        EditLog runs = EditLog.read(in, first, last);
        for (int i = 0; i < runs.size(); i++) {
          weight += ChangesOut.runWeight(runs.length(i));
          edits.get((int) (runs.revision(i) - first)).add(runs, i);
        }
      }
      case EFFECT -> {
        int change = in.within(Wire.revision(in) - first, 0, edits.size() - 1);
        Effect effect = EffectCodec.read(in);
        if (effect instanceof Effect.BlockName name) {
          blocks.add(name);
        } else {
          weight += ChangesOut.weight(effect);
          effects.get(change).add(effect);
        }
      }
      default -> throw in.damaged("it has a row among its changes");
    }
    in.expectEnd();
    Limits.range("The size of a message of changes", weight, 0, ChangesOut.MAX_WEIGHT);
  }

  /** Returns the mark at a revision from the one before its first change up to its last. */
  Mark markAt(long revision) {
    return revision == before.revision()
        ? before
        : entries.get((int) (revision - before.revision() - 1)).mark();
  }

  long firstRevision() {
    return before.revision() + 1;
  }

  long lastId() {
    return lastId;
  }

  String blockName(int id) {
    return blocks.lookup.name(id);
  }

  /** Returns the changes after a revision, if they are fit for a world with this metadata. */
  List<Entry> checkedAfter(long revision, Map<String, String> metadata) {
    List<Entry> due = entries.subList((int) (revision - before.revision()), entries.size());
    Map<String, String> meta = new HashMap<>(metadata);
    for (Entry entry : due) {
      boolean altered = false;
      for (Effect effect : entry.effects()) {
        if (effect instanceof Effect.Meta write) {
          Untrusted.meta(write.key(), write.value());
          if (MetaKeys.isLocal(write.key())) {
            throw new WorldStoreException.Damaged("No change may write " + write.key());
          }
          meta.compute(write.key(), (key, old) -> write.value());
          altered = true;
        }
      }
      // A crash can leave the world at any of these revisions, and it must still open.
      if (altered) {
        Untrusted.wholeMeta(meta);
      }
      entry.effects().forEach(effect -> check(effect, meta));
    }
    return due;
  }

  private void check(Effect effect, Map<String, String> meta) {
    if (effect instanceof Effect.PutBlocks put) {
      blocks.check(put.blocks());
    } else if (effect instanceof Effect.PutLayer put) {
      PeerBlocks.check(put.layer(), put.values(), meta);
    } else if (effect instanceof Effect.PutRecord put) {
      Untrusted.record(put.record());
    } else if (effect instanceof Effect.DeleteRecord delete) {
      Limits.key(delete.key());
    } else if (effect instanceof Effect.Operation operation) {
      Untrusted.operation(operation);
    } else if (effect instanceof Effect.CutOperations cut) {
      Limits.range("The length of a cut log", cut.keep(), 0, Long.MAX_VALUE);
    } else if (effect instanceof Effect.OnPoint write) {
      Untrusted.pointName(write.name());
      if (write instanceof Effect.SavePoint save) {
        Untrusted.thumbnail(save.thumbnail());
      }
    }
  }
}
