package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The last durable revision, kept outside the database so that the loss of its log is noticed.
 *
 * <p>It is overwritten in place after each batch's sync, and is itself synced a few seconds later.
 * So a power cut can leave it behind, or torn and ignored, but never ahead.
 *
 * @param world a hash of the world's id
 * @param closed whether the world was closed with nothing left in its log
 * @param lastId the last id that {@code newId} had handed out
 * @param stamp the {@link OpeningStamp} of the opening that wrote it
 */
public record DurableMark(long world, Mark mark, boolean closed, long lastId, long stamp) {
  /** The last id in a mark of release 1.0, which ends before it. */
  public static final long UNKNOWN_ID = -1;

  private static final int READ_ATTEMPTS = 3;

  /** Returns the mark of a closed world. */
  public static DurableMark of(String worldId, Head head) {
    return new DurableMark(
        Digests.text(worldId), head.mark(), true, head.usage().lastId(), OpeningStamp.NONE);
  }

  /** Returns a folder's mark, if it has a sound one. Read it before the database, never after. */
  public static @Nullable DurableMark read(SlotFolder folder) {
    DurableMark found = null;
    // A read may meet a running game's write.
    for (int i = 0; found == null && i < READ_ATTEMPTS; i++) {
      found = Checksummed.read(folder.mark(), DurableMark::decode);
    }
    return found;
  }

  public boolean isOf(@Nullable String worldId) {
    return worldId != null && world == Digests.text(worldId);
  }

  /** Replaces a folder's mark durably, as one that goes down must be. */
  public void write(SlotFolder folder) {
    Checksummed.write(folder.mark(), encode());
  }

  private ByteSink encode() {
    ByteSink out = new ByteSink(64).fixed(world).fixed(mark.revision());
    out.fixed(mark.chainHash()).fixed(mark.contentHash()).u8(closed ? 1 : 0);
    return out.fixed(lastId).fixed(stamp);
  }

  private static DurableMark decode(ByteSource in) {
    return new DurableMark(
        in.fixed(),
        new Mark(in.fixed(), in.fixed(), in.fixed()),
        in.u8() == 1,
        in.remaining() > 0 ? in.fixed() : UNKNOWN_ID,
        in.remaining() > 0 ? in.fixed() : OpeningStamp.NONE);
  }

  /** Keeps the mark of an open world. A failure costs no change, so it is only logged. */
  public static final class Keeper {
    private static final Duration SYNC_DELAY = Duration.ofSeconds(5);

    private final SlotFolder folder;
    private final Task syncs = new Task(Threads.WRITERS, this::sync);
    private @Nullable RandomAccessFile file;
    private @Nullable DurableMark written;

    private @Nullable Long stamp;
    private boolean failing;

    public Keeper(SlotFolder folder) {
      this.folder = folder;
    }

    /** Notes a durable head. */
    public synchronized void note(String worldId, Head head) {
      if (stamp == null) {
        stamp = OpeningStamp.make(folder);
      }
      write(
          new DurableMark(Digests.text(worldId), head.mark(), false, head.usage().lastId(), stamp));
    }

    private void write(DurableMark now) {
      try {
        if (file == null || isBelowWritten(now)) {
          reopen(now);
        }
        RandomAccessFile open = requireNonNull(file);
        open.seek(0);
        open.write(Checksummed.withChecksum(now.encode()));
        written = now;
        failing = false;
      } catch (IOException | WorldStoreException e) {
        if (!failing) {
          LoggerFactory.getLogger("dev.worldstore").warn("{} cannot be kept", folder.mark(), e);
        }
        failing = true;
      }
      syncs.runWithin(SYNC_DELAY);
    }

    private boolean isBelowWritten(DurableMark now) {
      return written != null && now.mark.revision() < written.mark.revision();
    }

    private void reopen(DurableMark now) throws IOException {
      release();
      if (isBelowWritten(now) || Files.isSymbolicLink(folder.mark()) || read(folder) == null) {
        now.write(folder);
      }
      file = new RandomAccessFile(folder.mark().toFile(), "rw");
    }

    private void sync() {
      try {
        Folders.sync(folder.mark());
      } catch (IOException e) {
        LoggerFactory.getLogger("dev.worldstore").debug("{} was not synced", folder.mark(), e);
      }
    }

    /** Notes whether the world's file, which has been closed, now holds everything by itself. */
    public synchronized void close() {
      if (written != null && folder.database().walBytes() == 0) {
        write(
            new DurableMark(written.world, written.mark, true, written.lastId, OpeningStamp.NONE));
        Folders.discard(folder.stamp());
      }
      syncs.stop();
      try {
        release();
      } catch (IOException e) {
        LoggerFactory.getLogger("dev.worldstore").warn("{} cannot be closed", folder.mark(), e);
      }
    }

    private void release() throws IOException {
      RandomAccessFile open = file;
      file = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
