package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import org.jspecify.annotations.Nullable;

/** Finds out whether a mark lies in a world's past. */
final class PastMarks {
  private PastMarks() {}

  /** Returns the mark at a revision that the world has reached, or null if the journal lacks it. */
  static @Nullable Mark markAt(StorageReader db, long revision) {
    Head head = db.head();
    if (revision == head.revision()) {
      return head.mark();
    }
    if (revision == 0) {
      return Mark.START;
    }
    // Marks are saved at the ends of rows, and those between are worked out from the row's start.
    if (revision < head.redoFloor()
        || JournalReader.changesAt(db, revision + 1).before().revision() < head.redoFloor()) {
      return null;
    }
    return new JournalReader(db.blockNames()).markAt(db, revision);
  }

  /** Refuses two marks of one revision that differ. */
  static void requireEqual(Mark source, Mark replica) {
    if (source.chainHash() != replica.chainHash()) {
      throw new Replication.Refused(
          Replication.Reason.TIMELINE,
          "The replica is on another timeline: its chain hash at revision "
              + replica.revision()
              + " is "
              + Digests.hex(replica.chainHash())
              + ", and the source's is "
              + Digests.hex(source.chainHash()));
    }
    if (source.contentHash() != replica.contentHash()) {
      throw diverged(source, replica);
    }
  }

  static Replication.Refused diverged(Mark source, Mark replica) {
    return new Replication.Refused(
        Replication.Reason.DIVERGED,
        "The replica has diverged: by revision "
            + source.revision()
            + " the same changes gave it the content hash "
            + Digests.hex(replica.contentHash())
            + ", and the source "
            + Digests.hex(source.contentHash()));
  }
}
