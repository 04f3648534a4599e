package dev.worldstore.internal.folder.backup;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.Digests;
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
 */
public record DurableMark(long world, Mark mark, boolean closed) {
  private static final int READ_ATTEMPTS = 3;

  public static DurableMark of(String worldId, Mark mark, boolean closed) {
    return new DurableMark(Digests.text(worldId), mark, closed);
  }

  /** Returns a folder's mark, if it has a sound one. Read it before the database, never after. */
  public static @Nullable DurableMark read(SlotFolder folder) {
    DurableMark found = null;
    // A read may meet a running game's write.
    for (int i = 0; found == null && i < READ_ATTEMPTS; i++) {
      found =
          Sealed.read(
              folder.mark(),
              in ->
                  new DurableMark(
                      in.fixed(), new Mark(in.fixed(), in.fixed(), in.fixed()), in.u8() == 1));
    }
    return found;
  }

  public boolean isOf(@Nullable String worldId) {
    return worldId != null && world == Digests.text(worldId);
  }

  /** Replaces a folder's mark durably, as one that goes down must be. */
  public void write(SlotFolder folder) {
    Sealed.write(folder.mark(), encode());
  }

  private ByteSink encode() {
    ByteSink out = new ByteSink(64).fixed(world).fixed(mark.revision());
    return out.fixed(mark.chainHash()).fixed(mark.contentHash()).u8(closed ? 1 : 0);
  }

  /** Keeps the mark of an open world. A failure costs no change, so it is only logged. */
  public static final class Keeper {
    private static final Duration SYNC_DELAY = Duration.ofSeconds(5);

    private final SlotFolder folder;
    private final Task syncs = new Task(Threads.WRITERS, this::sync);
    private @Nullable RandomAccessFile file;
    private @Nullable DurableMark written;

    private boolean failing;

    public Keeper(SlotFolder folder) {
      this.folder = folder;
    }

    public synchronized void note(DurableMark now) {
      try {
        if (file == null || isBelowWritten(now)) {
          reopen(now);
        }
        RandomAccessFile open = requireNonNull(file);
        open.seek(0);
        open.write(Sealed.seal(now.encode()));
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
        note(new DurableMark(written.world, written.mark, true));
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
