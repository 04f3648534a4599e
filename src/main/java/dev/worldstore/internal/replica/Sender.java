package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.Replication;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the messages that take one replica forward, and keeps track of where they leave it. */
final class Sender {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final long MESSAGE_WEIGHT = 1 << 20;

  private final String slot;
  private final BlockTable blocks;
  private final Identity identity;
  private final UUID id;
  private final Spool frames;
  private @Nullable JournalReader journal;
  private Mark position;

  Sender(String slot, BlockTable blocks, OwnIdentity own, Mark position, Spool frames) {
    this.slot = slot;
    this.blocks = blocks;
    identity = own.get();
    this.position = position;
    this.frames = frames;
    id = own.worldId();
  }

  Mark position() {
    return position;
  }

  /** Writes the answer to a hello; if that is a refusal, returns it too. */
  Replication.@Nullable Refused answer(StorageReader db, Hello hello) {
    Mark head = db.head().mark();
    try {
      identity.require(hello.identity());
      if (hello.request() == Replication.Request.COMPARE) {
        new ChunkDigests(db, blocks).write(message(Frame.Kind.DIGESTS, head));
        return null;
      }
      boolean inJournal = checkTimeline(db, hello);
      ByteSink echo = Wire.write(Wire.write(new ByteSink(), hello.request()), hello.mark());
      frames.add(MessageWriter.single(header(Frame.Kind.WELCOME, head), echo));
      if (!inJournal) {
        sendState(
            db,
            hello.request() == Replication.Request.REPAIR
                ? chunksToRepair(db, hello.comparison())
                : null);
      }
      return null;
    } catch (Replication.Refused e) {
      ByteSink why = Wire.write(new ByteSink(), e.reason()).text(String.valueOf(e.getMessage()));
      frames.add(MessageWriter.single(header(Frame.Kind.REFUSAL, head), why));
      return e;
    }
  }

  /** Refuses a replica with another past, and returns whether changes alone can take it forward. */
  private boolean checkTimeline(StorageReader db, Hello hello) {
    long revision = hello.mark().revision();
    if (revision > db.revision()) {
      throw new Replication.Refused(
          Replication.Reason.TIMELINE,
          "The replica is at revision "
              + revision
              + ", and the source only at "
              + db.revision()
              + "; a replica never goes back, so join with a new world");
    }
    if (hello.request() == Replication.Request.REPAIR) {
      return false;
    }
    Mark then = PastMarks.markAt(db, revision);
    if (then != null) {
      PastMarks.requireEqual(then, hello.mark());
    } else if (!hello.follows().equals(id)) {
      throw new Replication.Refused(
          Replication.Reason.TIMELINE,
          "The replica has not followed this world, whose journal does not reach back to its revision "
              + revision
              + "; ask for a repair to overwrite it");
    }
    return then != null;
  }

  /** Returns the chunks that differed and those changed since, or null if all must be sent. */
  private static @Nullable SortedSet<ChunkPos> chunksToRepair(
      StorageReader db, Hello.@Nullable Comparison comparison) {
    if (comparison == null
        || comparison.source().revision() > db.revision()
        || comparison.source().revision() < db.head().redoFloor()
        || !comparison.source().equals(PastMarks.markAt(db, comparison.source().revision()))) {
      return null;
    }
    SortedSet<ChunkPos> chunks = new TreeSet<>(comparison.chunks());
    JournalReader since = new JournalReader(db.blockNames());
    for (Mark mark = comparison.source(); mark.revision() < db.revision(); ) {
      for (Entry entry : since.after(db, mark, db.revision())) {
        entry.addChunksTo(chunks);
        mark = entry.mark();
      }
      if (chunks.size() > ChunkDigests.MAX_DIFFERING) {
        return null;
      }
    }
    return chunks;
  }

  /** Writes some of what the replica lacks. If that fails, nothing is written. */
  void advance(StorageReader db) {
    Mark start = position;
    try {
      if (position.revision() < db.head().redoFloor() || !sendChanges(db)) {
        sendState(db, null);
      }
    } catch (RuntimeException e) {
      position = start;
      frames.close();
      throw e;
    }
  }

  private void sendState(StorageReader db, @Nullable SortedSet<ChunkPos> only) {
    Mark head = db.head().mark();
    StateOut.write(message(Frame.Kind.STATE, head), db, only);
    position = head;
    // The changes that it skips may have brought new names.
    journal = null;
  }

  /** Returns false if only the state can take the replica further. */
  private boolean sendChanges(StorageReader db) {
    JournalReader reader = journal != null ? journal : new JournalReader(db.blockNames());
    journal = reader;
    Head head = db.head();
    List<Entry> group = new ArrayList<>();
    long weight = 0;
    for (Mark read = position; frames.isEmpty() && read.revision() < head.revision(); ) {
      List<Entry> entries;
      try {
        entries = reader.after(db, read, head.revision());
      } catch (WorldStoreException.Damaged e) {
        LOG.warn("World {}: a replica is sent the state, since {}", slot, e.getMessage());
        return false;
      }
      for (Entry entry : entries) {
        long more = ChangesOut.weight(entry);
        if (more > ChangesOut.MAX_WEIGHT) {
          return false;
        }
        if (weight + more > MESSAGE_WEIGHT || group.size() == ChangeLog.SEGMENT_CHANGES) {
          send(group, head, reader);
          weight = 0;
        }
        group.add(entry);
        weight += more;
        read = entry.mark();
      }
    }
    send(group, head, reader);
    return true;
  }

  private void send(List<Entry> group, Head head, JournalReader reader) {
    if (!group.isEmpty()) {
      Mark after = group.get(group.size() - 1).mark();
      ChangesOut.write(
          message(Frame.Kind.CHANGES, after),
          position,
          group,
          head.usage().lastId(),
          reader::blockName);
      position = after;
      group.clear();
    }
  }

  private MessageWriter message(Frame.Kind kind, Mark mark) {
    return new MessageWriter(header(kind, mark), frames::add);
  }

  private Frame.Header header(Frame.Kind kind, Mark mark) {
    return new Frame.Header(kind, id, identity.spec(), mark);
  }
}
