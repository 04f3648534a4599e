package dev.worldstore.internal.util;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** File system steps that must survive a power cut, and errors that name their cause. */
public final class Folders {
  public static final boolean WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

  /** The pauses double, so all of them together take a little over a second. */
  private static final long LONGEST_PAUSE_MILLIS = 640;

  /** A step that touches files. */
  public interface Step {
    void run() throws IOException;
  }

  private Folders() {}

  /**
   * Makes a file's contents, or a folder's list of names, durable. Never use it on a live database.
   */
  public static void sync(Path path) throws IOException {
    boolean folder = Files.isDirectory(path);
    if (folder && WINDOWS) {
      // Windows cannot open a folder as a file.
      return;
    }
    // A FileChannel closes itself when its thread is interrupted. This kind does not, and it syncs
    // on the calling thread.
    Set<StandardOpenOption> mode =
        Set.of(folder ? StandardOpenOption.READ : StandardOpenOption.WRITE);
    retrying(
        () -> {
          try (AsynchronousFileChannel channel =
              AsynchronousFileChannel.open(path, mode, Threads.scheduler())) {
            channel.force(true);
          }
        });
  }

  /** Makes a folder and those above it, durably. */
  public static void create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (!Files.isDirectory(folder) && parent != null) {
      create(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  /** Renames in one step, durably. */
  public static void move(Path from, Path to) throws IOException {
    retrying(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    sync(requireNonNull(to.getParent()));
  }

  /**
   * Moves a slot's folder while holding its lock, except on Windows, where an open file forbids it.
   */
  public static void move(Path from, Path to, SlotLock lock) throws IOException {
    if (WINDOWS) {
      lock.close();
      // There a rename cannot replace even an empty folder.
      if (Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS) && !Files.isSameFile(from, to)) {
        retrying(() -> Files.delete(to));
      }
    }
    move(from, to);
  }

  /** Deletes a file or a folder with all that it holds. Links are deleted, never followed. */
  public static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path child : children(path)) {
        deleteTree(child);
      }
    }
    retrying(() -> Files.deleteIfExists(path));
  }

  /** Deletes what is of no more use. A failure only wastes room, so it is logged. */
  public static void discard(Path path) {
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        deleteTree(path);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.worldstore").warn("{} could not be removed", path, e);
    }
  }

  /** Returns what a folder holds, in order; nothing if there is no such folder. */
  public static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** Returns the size of a file, or of as much of a folder as can be read. */
  public static long bytes(Path path) {
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      return path.toFile().length();
    }
    try {
      return children(path).stream().mapToLong(Folders::bytes).sum();
    } catch (IOException unreadable) {
      return 0;
    }
  }

  /** Returns what stays the same when a file is renamed or reached by another path. */
  public static Object identity(Path path) throws IOException {
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    return key != null ? key : path.toRealPath();
  }

  /** Runs a step, and repeats it for a second while a virus scanner or an indexer is in the way. */
  public static void retrying(Step step) throws IOException {
    for (long pause = 10; ; pause *= 2) {
      try {
        step.run();
        return;
      } catch (IOException e) {
        if (!isHeldOpen(e) || pause > LONGEST_PAUSE_MILLIS) {
          throw e;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  /** Returns whether a failure is one that Windows gives when another program has a file open. */
  public static boolean isHeldOpen(IOException e) {
    // A sharing violation has no class of its own, and its message is translated.
    return WINDOWS
        && (e instanceof AccessDeniedException || e.getClass() == FileSystemException.class);
  }

  public static WorldStoreException failure(String what, Path folder, IOException e) {
    if (isHeldOpen(e) && Files.isWritable(folder)) {
      return new WorldStoreException(
          what + ": another program has a file open, or access is denied: " + e.getMessage(), e);
    }
    boolean readOnly =
        e instanceof AccessDeniedException
            || (Files.isDirectory(folder) && !Files.isWritable(folder));
    String why =
        e instanceof FileAlreadyExistsException
            ? e.getMessage() + " is a file, not a folder"
            : e.toString();
    return new WorldStoreException(
        what + ": " + (readOnly ? folder + " is read-only, or access is denied" : why), e);
  }
}
