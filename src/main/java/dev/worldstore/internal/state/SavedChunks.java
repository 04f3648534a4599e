package dev.worldstore.internal.state;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.model.ChunkData;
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
   * @param anyStored false if the world is known to have no stored chunks
   */
  public static void fill(
      StorageReader db,
      long revision,
      boolean anyStored,
      List<ChunkPos> chunks,
      @Nullable ChunkState[] states) {
    List<ChunkPos> missing = new ArrayList<>();
    for (int i = 0; i < states.length; i++) {
      if (states[i] == null) {
        missing.add(chunks.get(i));
      }
    }
    List<byte[]> runs = db.edits(missing);
    List<ChunkData> data =
        anyStored ? db.chunks(missing) : Collections.nCopies(missing.size(), ChunkData.NONE);
    for (int i = 0, next = 0; i < states.length; i++) {
      if (states[i] == null) {
        states[i] = new ChunkState(revision, runs.get(next), data.get(next));
        next++;
      }
    }
  }
}
