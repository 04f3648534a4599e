package dev.worldstore.internal.maintenance;

import dev.worldstore.Box;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Background;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import java.util.ArrayList;
import java.util.List;

/** The values and the work behind a {@link Compaction}. */
public record Compactor(Engine engine, List<Box> keep, boolean generated, boolean packed)
    implements Compaction {
  private record Figures(long droppedChunks, long droppedEdits, long bytesBefore, long bytesAfter)
      implements Result {}

  public Compactor(Engine engine) {
    this(engine, List.of(), false, false);
  }

  @Override
  public Compaction dropOutside(Box box) {
    List<Box> boxes = new ArrayList<>(keep);
    boxes.add(box);
    return new Compactor(engine, List.copyOf(boxes), generated, packed);
  }

  @Override
  public Compaction dropGenerated() {
    return new Compactor(engine, keep, true, packed);
  }

  @Override
  public Compaction dense() {
    return new Compactor(engine, keep, generated, true);
  }

  @Override
  public Result preview() {
    engine.flush();
    Storage storage = engine.open().storage();
    long before = storage.bytes();
    ChunkDropper dropped = new ChunkDropper(engine, keep, generated, true);
    long gain = packed ? ChunkPacker.gain(engine, dropped) : 0;
    long after = Math.max(0, storage.space().compactBytes() - dropped.bytes() - gain);
    return new Figures(dropped.chunks(), dropped.edits(), before, after);
  }

  @Override
  public Result run() {
    Writer writer = engine.writer();
    engine.flush();
    Storage storage = engine.open().storage();
    long before = storage.bytes();
    ChunkDropper dropped = new ChunkDropper(engine, keep, generated, false);
    if (packed) {
      ChunkPacker.pack(engine);
    }
    Trimmer.trimNow(engine, true);
    for (Space.Job job : storage.space().jobs()) {
      do {
        stopIfInterrupted();
        engine.open();
      } while (Background.join(writer.submit(job::step)));
    }
    return new Figures(dropped.chunks(), dropped.edits(), before, storage.bytes());
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new WorldStoreException("Compaction was interrupted; the world is whole");
    }
  }
}
