package dev.worldstore.internal.compact;

import dev.worldstore.Box;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Engine;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.write.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/** The values and the work behind a {@link Compaction}. */
public record Compactor(Engine engine, List<Box> keep, boolean generated) implements Compaction {
  private record Figures(long droppedChunks, long droppedEdits, long bytesBefore, long bytesAfter)
      implements Result {}

  public Compactor(Engine engine) {
    this(engine, List.of(), false);
  }

  @Override
  public Compaction dropOutside(Box box) {
    List<Box> boxes = new ArrayList<>(keep);
    boxes.add(box);
    return new Compactor(engine, List.copyOf(boxes), generated);
  }

  @Override
  public Compaction dropGenerated() {
    return new Compactor(engine, keep, true);
  }

  @Override
  public Result preview() {
    engine.flush();
    Storage storage = engine.open().storage();
    long before = storage.bytes();
    ChunkDropper dropped = new ChunkDropper(engine, keep, generated, true);
    long after = Math.max(0, storage.space().compactBytes() - dropped.bytes());
    return new Figures(dropped.chunks(), dropped.edits(), before, after);
  }

  @Override
  public Result run() {
    Writer writer = engine.writer();
    engine.flush();
    Storage storage = engine.open().storage();
    long before = storage.bytes();
    ChunkDropper dropped = new ChunkDropper(engine, keep, generated, false);
    Trimmer.trimNow(engine, true);
    for (Space.Job job : storage.space().jobs()) {
      try {
        do {
          stopIfInterrupted();
          engine.open();
        } while (writer.submit(job::step).join());
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
    return new Figures(dropped.chunks(), dropped.edits(), before, storage.bytes());
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new WorldStoreException("Compaction was interrupted; the world is whole");
    }
  }
}
