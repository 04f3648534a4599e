package dev.worldstore.internal.engine.queue;

import dev.worldstore.ChunkPos;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one change has read, and whether any of it was written since. The queue's lock guards it.
 */
public final class ReadSet {
  /** How the watch list holds it: weakly, so that an abandoned change costs nothing. */
  static final class Handle extends WeakReference<ReadSet> {
    final List<Object> keys = new ArrayList<>();
    final Map<ChunkPos, ChunkWatchers.Watch> chunks = new HashMap<>();

    Handle(ReadSet reads, ReferenceQueue<ReadSet> abandoned) {
      super(reads, abandoned);
    }
  }

  @Nullable Handle handle;
  @Nullable Object conflict;

  Map<ChunkPos, ChunkWatchers.Watch> chunks() {
    return handle == null ? Map.of() : handle.chunks;
  }
}
