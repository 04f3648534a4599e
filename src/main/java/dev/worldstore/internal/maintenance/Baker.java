package dev.worldstore.internal.maintenance;

import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.Terrain;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.ChunkState;
import dev.worldstore.internal.engine.View;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.storage.ChunkCursor;
import dev.worldstore.internal.storage.StorageReader.ChunkTable;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores the old terrain around the edits, the records that have a position, and the spawn point.
 * The store cannot tell which of a game's types are its players, so every position counts.
 *
 * <p>The chunks are committed as resolved changes, which leave the edits and the attached records
 * in place. So no block looks different at any revision, and there is no state to resume from: a
 * second run skips the chunks that are stored.
 */
final class Baker {
  private static final int PAGE = 256;
  private static final int REMEMBERED_CHUNKS = 1 << 17;
  private static final int MAX_CHUNK = Integer.MAX_VALUE >> 4;
  private static final int MIN_CHUNK = Integer.MIN_VALUE >> 4;

  private final WorldReader reader;
  private final ChunkReads chunks;
  private final BlockTable table;
  private final WriteQueue queue;
  private final InstantSource clock;
  private final String slot;
  private final Terrain terrain;
  private final int radius;
  private final Set<ChunkPos> seen = new HashSet<>();
  private final List<ChunkPos> due = new ArrayList<>();
  private final int[] generated = new int[Cells.COUNT];
  private Mutation change = new Mutation(true);

  Baker(
      String slot,
      WorldReader reader,
      ChunkReads chunks,
      BlockTable table,
      WriteQueue queue,
      InstantSource clock,
      Terrain terrain,
      int radius) {
    this.slot = slot;
    this.reader = reader;
    this.chunks = chunks;
    this.table = table;
    this.queue = queue;
    this.clock = clock;
    this.terrain = terrain;
    this.radius = radius;
  }

  void run(@Nullable Position spawn, UpgradeProgress progress) {
    reader.beginFlushed().close();
    ChunkCursor inUse =
        ChunkCursor.over(reader::begin, PAGE, ChunkTable.EDITS, ChunkTable.POSITIONED);
    long total = inUse.chunks().count();
    long done = 0;
    ChunkPos previous = null;
    progress.report(UpgradeProgress.Stage.BAKE, done, total);
    for (List<ChunkPos> page : inUse) {
      for (ChunkPos chunk : page) {
        surround(chunk, previous);
        previous = chunk;
        progress.report(UpgradeProgress.Stage.BAKE, ++done, Math.max(done, total));
      }
    }
    if (spawn != null) {
      surround(spawn.block().chunk(), null);
    }
    bakeDue();
    commit();
  }

  /** Marks the chunks around one as due. Those that the one below it has covered are skipped. */
  private void surround(ChunkPos centre, @Nullable ChunkPos previous) {
    boolean above =
        previous != null
            && previous.dimension() == centre.dimension()
            && previous.x() == centre.x()
            && previous.z() == centre.z();
    int minY =
        Math.max(low(centre.y()), previous != null && above ? high(previous.y()) + 1 : MIN_CHUNK);
    for (int x = low(centre.x()); x <= high(centre.x()); x++) {
      for (int z = low(centre.z()); z <= high(centre.z()); z++) {
        for (int y = minY; y <= high(centre.y()); y++) {
          ChunkPos chunk = new ChunkPos(centre.dimension(), x, y, z);
          if (seen.add(chunk)) {
            due.add(chunk);
          }
        }
        if (due.size() >= PAGE) {
          bakeDue();
        }
      }
    }
  }

  private int low(int coordinate) {
    return Math.max(MIN_CHUNK, coordinate - radius);
  }

  private int high(int coordinate) {
    return Math.min(MAX_CHUNK, coordinate + radius);
  }

  private void bakeDue() {
    ChunkState[] states;
    try (View view = reader.view()) {
      states = chunks.chunks(view, due);
    }
    for (int i = 0; i < states.length; i++) {
      ChunkData data = states[i].data();
      // A chunk that is stored as generated is marked as changed, or compaction could drop it.
      BlockCube blocks =
          data.blocks() == null ? generate(due.get(i)) : data.generated() ? data.blocks() : null;
      if (blocks != null) {
        change.blocks().write(new Effect.PutBlocks(due.get(i), false, blocks));
      }
      if (change.bytes() > queue.changeCapBytes() / 4) {
        commit();
      }
    }
    due.clear();
    if (seen.size() > REMEMBERED_CHUNKS) {
      commit();
      seen.clear();
    }
  }

  /** Returns a chunk of the old terrain, or null if that has no blocks there. */
  private @Nullable BlockCube generate(ChunkPos chunk) {
    char[] cells = new char[Cells.COUNT];
    int absent = 0;
    try {
      Arrays.fill(generated, 0);
      terrain.fill(chunk, generated);
      for (int cell = 0; cell < Cells.COUNT; cell++) {
        cells[cell] = (char) table.toStored(generated[cell]);
        absent += generated[cell] == World.NO_BLOCK ? 1 : 0;
      }
    } catch (Exception e) {
      throw new WorldStoreException(failure(chunk) + "failed: " + e, e);
    }
    if (absent > 0 && absent < Cells.COUNT) {
      throw new WorldStoreException.Invalid(
          failure(chunk)
              + "gives NO_BLOCK in some cells, which cannot be stored; have it give air there");
    }
    return absent == 0 ? BlockCube.of(cells) : null;
  }

  private String failure(ChunkPos chunk) {
    return "World '" + slot + "' keeps its old generator. In " + chunk + " the old terrain ";
  }

  private void commit() {
    if (!change.isEmpty()) {
      queue.commit(change, null, clock.millis(), MetaKeys.STORE_ACTOR, true);
      change = new Mutation(true);
    }
  }
}
