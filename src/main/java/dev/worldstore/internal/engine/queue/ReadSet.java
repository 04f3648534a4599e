package dev.worldstore.internal.engine.queue;

import dev.worldstore.ChunkPos;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.BitSet;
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

    Handle(ReadSet reads, ReferenceQueue<ReadSet> abandoned) {
      super(reads, abandoned);
    }
  }

  /** The cells of one chunk that it relies on, and those that others have written. */
  record ChunkWatch(BitSet required, BitSet written) {}

  final Map<ChunkPos, ChunkWatch> chunks = new HashMap<>();
  @Nullable Handle handle;
  @Nullable Object conflict;
}
