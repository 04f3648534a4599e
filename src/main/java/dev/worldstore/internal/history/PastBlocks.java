package dev.worldstore.internal.history;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Blocks;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.BoxBlocks;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.ChunkState;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.EditCells;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.journal.EditLog;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a box as it is, and undoes the edits since a revision. */
public final class PastBlocks {
  private static final Set<String> GENERATOR_KEYS =
      Set.of(MetaKeys.GENERATOR, MetaKeys.GENERATOR_VERSION, MetaKeys.GENERATOR_SETTINGS);

  private final WorldReader reader;
  private final ChunkReads reads;

  public PastBlocks(WorldReader reader, ChunkReads reads) {
    this.reader = reader;
    this.reads = reads;
  }

  /** Returns whether the journal shows that what lies under a box's edits is as at a revision. */
  static boolean isExact(StorageReader db, Box box, long revision) {
    Head head = db.head();
    if (revision >= 0 && revision < Math.max(head.historyFloor(), head.redoFloor())) {
      return false;
    }
    Timeline.requireKept(db, revision, head.revision());
    boolean[] exact = {true};
    JournalReader.forEachSegment(
        db,
        Log.REDO,
        revision + 1,
        head.revision(),
        segment ->
            exact[0] =
                exact[0]
                    && EffectLog.of(Log.REDO, segment).stream()
                        .noneMatch(
                            item ->
                                item.revision() > revision && altersGround(item.effect(), box)));
    return exact[0];
  }

  private static boolean altersGround(Effect effect, Box box) {
    if (effect instanceof Effect.OnChunk write) {
      return write.writesBlocks() && Cells.touch(box, write.chunk());
    }
    return effect instanceof Effect.Meta meta && GENERATOR_KEYS.contains(meta.key());
  }

  Blocks read(Box box, long revision) {
    List<ChunkPos> chunks = BoxBlocks.chunksOf(box);
    ChunkState[] states;
    long now;
    try (View view = reader.view()) {
      view.db();
      states = reads.chunks(view, chunks);
      now = view.revision();
    }

    Map<ChunkPos, ChunkState> present = new HashMap<>();
    for (int i = 0; i < states.length; i++) {
      present.put(chunks.get(i), states[i]);
    }
    Map<ChunkPos, char[]> past = undo(box, revision, now, present);
    for (int i = 0; i < states.length; i++) {
      char[] cells = past.remove(chunks.get(i));
      if (cells != null) {
        states[i] = new ChunkState(revision, EditCells.toRuns(cells), states[i].data());
      }
    }
    return reads.box(box, revision, states);
  }

  private Map<ChunkPos, char[]> undo(
      Box box, long revision, long now, Map<ChunkPos, ChunkState> present) {
    Selection since = Selection.all(revision + 1, now, List.of(box));
    List<Long> ids;
    try (StorageReader db = reader.beginFlushed()) {
      Timeline.requireKept(db, revision, now);
      ids = Scan.segments(db, since);
    }
    Scan scan = new Scan();
    Map<ChunkPos, char[]> past = new HashMap<>();
    ChunkPos mismatch = null;
    for (int i = ids.size() - 1; i >= 0; i--) {
      EditLog log = scan.read(reader, ids.get(i), since).log();
      for (int run = log.size() - 1; run >= 0; run--) {
        char[] cells =
            past.computeIfAbsent(
                log.chunk(run),
                chunk -> EditCells.fromRuns(requireNonNull(present.get(chunk)).runs()));
        for (int cell = log.cell(run); cell < log.cell(run) + log.length(run); cell++) {
          mismatch = cells[cell] == log.newBlock(run) ? mismatch : log.chunk(run);
          cells[cell] = (char) log.oldBlock(run);
        }
      }
    }
    try (StorageReader db = reader.begin()) {
      Timeline.requireKept(db, revision, now);
    }
    if (mismatch != null) {
      throw new WorldStoreException.Damaged(
          "The history of " + mismatch + " does not lead to the edits that it has");
    }
    return past;
  }
}
