package dev.worldstore.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * The right to write to a slot: the operating system's lock on a file of its own, so it ends with
 * its process.
 *
 * <p>A POSIX lock is dropped when its process closes any descriptor of the file. So a second taker
 * in this JVM is refused before it opens one, by a list in the system properties, which class
 * loaders share. And since other code may still open the file, as a backup plugin does, the file
 * names its holder, and is respected for as long as that process lives.
 */
public final class SlotLock implements AutoCloseable {
  private static final String FILE = "world.lock";

  // It has no package name, which shading would make different in each copy of the library.
  private static final String HELD = "worldstore.lock.";

  /** The lock lies past the contents, since Windows lets nobody read or copy locked bytes. */
  private static final long LOCKED_BYTE = 1 << 20;

  /** The holder's process id, its start in milliseconds, and the folder's identity. */
  private static final Pattern HOLDER = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.*)\n");

  /** Each JVM works out a start from the boot time, which is only known to the second. */
  private static final long START_TOLERANCE_MILLIS = 2000;

  private static final ProcessHandle SELF = ProcessHandle.current();
  private static final long SELF_START = start(SELF);

  private final String entry;
  private final RandomAccessFile file;
  private boolean closed;

  private SlotLock(String entry, RandomAccessFile file) {
    this.entry = entry;
    this.file = file;
  }

  /** Takes the lock of a slot's folder, or throws {@link WorldStoreException.InUse}. */
  public static SlotLock take(Path folder) {
    return take(folder, FILE);
  }

  /** Takes another lock in a slot's folder, which is independent of the writer's. */
  public static SlotLock take(Path folder, String name) {
    try {
      String identity = Folders.identity(folder).toString();
      String entry = HELD + identity + (name.equals(FILE) ? "" : "." + name);
      if (System.getProperties().putIfAbsent(entry, "") != null) {
        throw inUse(folder, "this process");
      }
      RandomAccessFile file = null;
      try {
        file = open(folder.resolve(name));
        // The folder may have been deleted, and another made, since the file was opened.
        if (file.getChannel().tryLock(LOCKED_BYTE, 1, false) == null
            || !identity.equals(Folders.identity(folder).toString())
            || namesLiveHolder(file, identity)) {
          throw inUse(folder, "another process");
        }
        nameHolder(file, SELF.pid() + " " + SELF_START + " " + identity + "\n");
        return new SlotLock(entry, file);
      } catch (IOException | RuntimeException e) {
        if (file != null) {
          file.close();
        }
        System.getProperties().remove(entry);
        throw e;
      }
    } catch (OverlappingFileLockException e) {
      throw inUse(folder, "this process");
    } catch (IOException e) {
      throw Folders.failure("The lock of " + folder + " cannot be taken", folder, e);
    }
  }

  /** A stranger's save could hold a link to any file, which must not be written to. */
  private static RandomAccessFile open(Path file) throws IOException {
    if (Files.isSymbolicLink(file)) {
      Files.delete(file);
    }
    return new RandomAccessFile(file.toFile(), "rw");
  }

  /** A copy of the folder names the original's holder, but has another identity. */
  private static boolean namesLiveHolder(RandomAccessFile file, String identity)
      throws IOException {
    byte[] text = new byte[(int) Math.min(file.length(), 4096)];
    file.readFully(text);
    Matcher holder = HOLDER.matcher(new String(text, UTF_8));
    if (!holder.matches() || !holder.group(3).equals(identity)) {
      return false;
    }
    long started = Long.parseLong(holder.group(2));
    return ProcessHandle.of(Long.parseLong(holder.group(1)))
        .filter(process -> !process.equals(SELF))
        // A process that has died and was not yet waited for has no command line.
        .filter(process -> process.info().commandLine().isPresent())
        .filter(process -> Math.abs(start(process) - started) <= START_TOLERANCE_MILLIS)
        .isPresent();
  }

  private static long start(ProcessHandle process) {
    return process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
  }

  /** A world must still be deleted when the disk is full, so a failure is only logged. */
  private static void nameHolder(RandomAccessFile file, String holder) {
    try {
      file.setLength(0);
      file.write(holder.getBytes(UTF_8));
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.worldstore").debug("A lock's holder cannot be written", e);
    }
  }

  private static WorldStoreException inUse(Path folder, String where) {
    return new WorldStoreException.InUse(
        "The world in " + folder + " is in use: it is open for writing in " + where);
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (file) {
      nameHolder(file, "");
    } catch (IOException e) {
      throw new WorldStoreException("A world's lock could not be released: " + e, e);
    } finally {
      System.getProperties().remove(entry);
    }
  }
}
