package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.ChunkPos;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.EditRuns;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.PointItem;
import dev.worldstore.internal.format.StoredRecord;
import dev.worldstore.internal.format.voxel.VoxelCodec;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.transfer.BaseWriter;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies every chunk, record and operation that can be read into storage with no rows. */
final class StateCopy implements Inspection.Sink {
  private final Inspection source;
  private final Map<Integer, String> names;
  private final BaseWriter out;
  private long lastOperation;
  private int namesMadeUp;
  private boolean lostRows;

  private StateCopy(Inspection source, Map<Integer, String> names, BaseWriter out) {
    this.source = source;
    this.names = names;
    this.out = out;
  }

  /**
   * What was copied.
   *
   * @param namesMadeUp how many blocks had lost their names
   */
  record Copied(Head head, int namesMadeUp) {
    /** Returns whether it adds up to the head of the damaged file, so that nothing is missing. */
    boolean isAllOf(@Nullable Head source) {
      return source != null
          && head.mark().equals(source.mark())
          && head.counts().equals(source.counts());
    }
  }

  /** Writes the copy with the revision, chain and usage of {@code like}. */
  static Copied run(
      ReadableParts parts, SortedMap<String, String> meta, Head like, Storage target) {
    Inspection source = requireNonNull(parts.file());
    try (BaseWriter out = new BaseWriter(target)) {
      StateCopy copy = new StateCopy(source, new TreeMap<>(parts.names()), out);
      copy.learnNamesFromJournal();
      out.begin(meta, copy.names);
      for (Inspection.Table table : Inspection.Table.values()) {
        if (!table.isJournal() && table != Inspection.Table.SAVE_POINTS) {
          source.scan(table, copy);
        }
      }
      copy.copySavePoints();
      long revision = Math.max(like.revision(), copy.lastOperation);
      return new Copied(
          out.finish(revision, like.mark().chainHash(), like.usage()), copy.namesMadeUp);
    }
  }

  /** A save point rests on every row, so the points are copied only if no row is lost. */
  private void copySavePoints() {
    source.scan(Inspection.Table.SAVE_POINTS, this);
    if (!lostRows) {
      source.scan(
          Inspection.Table.SAVE_POINTS,
          new Inspection.Sink() {
            @Override
            public void pointItem(long point, PointItem item) {
              out.pointItem(point, item);
            }

            @Override
            public void bad(Inspection.Table table, @Nullable Object key, String why) {}
          });
    }
  }

  private void learnNamesFromJournal() {
    source.scan(
        Inspection.Table.REDO,
        new Inspection.Sink() {
          @Override
          public void segment(Log log, Segment segment) {
            for (EffectLog.Item item : EffectLog.of(log, segment)) {
              if (item.effect() instanceof Effect.BlockName name) {
                names.putIfAbsent(name.id(), name.name());
              }
            }
          }

          @Override
          public void bad(Inspection.Table table, @Nullable Object key, String why) {}
        });
  }

  @Override
  public void edits(ChunkPos chunk, byte[] runs) {
    for (int i = 0; i < EditRuns.count(runs); i++) {
      name(EditRuns.block(EditRuns.run(runs, i)));
    }
    out.edits(chunk, runs);
  }

  @Override
  public void chunk(ChunkPos chunk, ChunkData data) {
    BlockCube blocks = data.blocks();
    if (blocks != null) {
      for (char id : VoxelCodec.palette(blocks.encoded())) {
        name(id);
      }
    }
    out.chunk(chunk, data);
  }

  private void name(int id) {
    if (id != 0 && !names.containsKey(id)) {
      names.put(id, "lost:" + id);
      namesMadeUp++;
    }
  }

  @Override
  public void record(StoredRecord record) {
    out.record(record);
  }

  @Override
  public void segment(Log log, Segment segment) {
    for (EffectLog.Item item : EffectLog.of(log, segment)) {
      if (item.effect() instanceof Effect.Operation operation && item.revision() >= lastOperation) {
        out.operation(item.revision(), operation);
        lastOperation = item.revision();
      }
    }
  }

  /** What is missing shows in the totals, and the verification has already named it. */
  @Override
  public void bad(Inspection.Table table, @Nullable Object key, String why) {
    lostRows = true;
  }
}
