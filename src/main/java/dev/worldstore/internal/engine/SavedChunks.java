package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.storage.StorageReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads chunks from the database. */
public final class SavedChunks {
  private SavedChunks() {}

  /**
   * Fills the gaps in {@code states}, which is in the order of {@code chunks}.
   *
   * @param counts the database's, so that a table with no rows is not asked
   */
  public static void fill(
      StorageReader db,
      long revision,
      Head.Counts counts,
      List<ChunkPos> chunks,
      @Nullable ChunkState[] states) {
    List<ChunkPos> missing = new ArrayList<>();
    for (int i = 0; i < states.length; i++) {
      if (states[i] == null) {
        missing.add(chunks.get(i));
      }
    }
    List<byte[]> runs =
        counts.editedChunks() > 0
            ? db.edits(missing)
            : Collections.nCopies(missing.size(), EditRuns.NONE);
    List<ChunkData> data =
        counts.storedChunks() > 0
            ? db.chunks(missing)
            : Collections.nCopies(missing.size(), ChunkData.NONE);
    for (int i = 0, next = 0; i < states.length; i++) {
      if (states[i] == null) {
        states[i] = new ChunkState(revision, runs.get(next), data.get(next));
        next++;
      }
    }
  }
}
