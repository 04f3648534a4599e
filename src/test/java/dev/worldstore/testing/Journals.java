package dev.worldstore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.World;
import dev.worldstore.internal.engine.Replay;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a world's journal from its first change. */
public final class Journals {
  private Journals() {}

  /**
   * Replays all of it into an empty world, which must end at the same mark; returns the changes.
   */
  public static List<Entry> replay(World source, World empty) {
    source.flush();
    Inside target = Inside.of(empty);
    JournalReader journal = new JournalReader(Map.of());
    Replay replay = target.owner().replay(journal::blockName);
    List<Entry> entries = new ArrayList<>();
    try (StorageReader db = Inside.of(source).reader().begin()) {
      for (Mark mark = Mark.START; mark.revision() < db.revision(); ) {
        for (Entry entry : journal.after(db, mark, db.revision())) {
          replay.commit(entry, replay.translate(entry));
          entries.add(entry);
          mark = entry.mark();
        }
      }
      empty.flush();
      assertThat(target.reader().head().mark()).isEqualTo(db.head().mark());
    }
    return entries;
  }
}
