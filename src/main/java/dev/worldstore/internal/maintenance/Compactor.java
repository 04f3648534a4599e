package dev.worldstore.internal.maintenance;

import dev.worldstore.Box;
import dev.worldstore.Compaction;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.change.Changes;
import dev.worldstore.internal.engine.ChunkReads;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.history.Trimmer;
import dev.worldstore.internal.storage.Space;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.util.Threads;
import java.util.ArrayList;
import java.util.List;

/** Drops chunks that are not wanted, and gives unused space back to the disk. */
public final class Compactor {
  private record Figures(long droppedChunks, long droppedEdits, long bytesBefore, long bytesAfter)
      implements Compaction.Result {}

  private record CompactionPlan(
      Compactor compactor, List<Box> keep, boolean generated, boolean packed)
      implements Compaction {
    @Override
    public Compaction dropOutside(Box box) {
      List<Box> boxes = new ArrayList<>(keep);
      boxes.add(box);
      return new CompactionPlan(compactor, List.copyOf(boxes), generated, packed);
    }

    @Override
    public Compaction dropGenerated() {
      return new CompactionPlan(compactor, keep, true, packed);
    }

    @Override
    public Compaction dense() {
      return new CompactionPlan(compactor, keep, generated, true);
    }

    @Override
    public Result preview() {
      return compactor.preview(this);
    }

    @Override
    public Result run() {
      return compactor.run(this);
    }
  }

  private final Access access;
  private final Storage storage;
  private final WorldReader reader;
  private final ChunkReads chunks;
  private final Writer writer;
  private final Durability durability;
  private final Changes changes;
  private final Trimmer trimmer;
  private final Notifier notifier;

  public Compactor(
      Access access,
      Storage storage,
      WorldReader reader,
      ChunkReads chunks,
      Writer writer,
      Durability durability,
      Changes changes,
      Trimmer trimmer,
      Notifier notifier) {
    this.access = access;
    this.storage = storage;
    this.reader = reader;
    this.chunks = chunks;
    this.writer = writer;
    this.durability = durability;
    this.changes = changes;
    this.trimmer = trimmer;
    this.notifier = notifier;
  }

  /** Returns a compaction that drops nothing. */
  public Compaction plan() {
    return new CompactionPlan(this, List.of(), false, false);
  }

  private Figures preview(CompactionPlan plan) {
    durability.flush();
    long before = storage.bytes();
    ChunkPacker packer = new ChunkPacker(reader, writer);
    ChunkDropper dropped = dropAndPack(plan, packer, true);
    long after = Math.max(0, storage.space().compactBytes() - dropped.bytes() - packer.gain());
    return new Figures(dropped.chunks(), dropped.edits(), before, after);
  }

  private Figures run(CompactionPlan plan) {
    access.requireWritable();
    durability.flush();
    long before = storage.bytes();
    ChunkDropper dropped = dropAndPack(plan, new ChunkPacker(reader, writer), false);
    trimmer.trimNow(true);
    for (Space.Job job : storage.space().jobs()) {
      do {
        stopIfInterrupted();
        access.requireOpen();
      } while (Threads.join(writer.submit(job::step)));
    }
    return new Figures(dropped.chunks(), dropped.edits(), before, storage.bytes());
  }

  private ChunkDropper dropAndPack(CompactionPlan plan, ChunkPacker packer, boolean dryRun) {
    var dropper = new ChunkDropper(reader, chunks, changes, notifier, plan.keep, plan.generated);
    if (plan.packed) {
      dropper.walk(dryRun, kept -> packer.pack(kept, dryRun));
    } else if (plan.generated || !plan.keep.isEmpty()) {
      dropper.walk(dryRun, kept -> {});
    }
    return dropper;
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new WorldStoreException("Compaction was interrupted; the world is whole");
    }
  }
}
