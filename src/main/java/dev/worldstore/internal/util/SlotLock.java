package dev.worldstore.internal.util;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The right to write to a slot: the operating system's lock on a file of its own, so it dies with
 * its process.
 *
 * <p>Closing any channel to that file would drop the lock, so a second taker in this JVM must be
 * refused before it opens one. The list of held locks is in the system properties, which class
 * loaders share.
 */
public final class SlotLock implements AutoCloseable {
  private static final String FILE = "world.lock";
  // No package name: shading would give each plugin's copy of the library a list of its own.
  private static final String HELD = "worldstore.lock.";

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
      Object identity = identity(folder);
      String entry = HELD + identity + (name.equals(FILE) ? "" : "." + name);
      if (System.getProperties().putIfAbsent(entry, "") != null) {
        throw inUse(folder, "this process");
      }
      RandomAccessFile file = null;
      try {
        file = new RandomAccessFile(folder.resolve(name).toFile(), "rw");
        // The folder may have been deleted, and another made, since the file was opened.
        if (file.getChannel().tryLock() == null || !identity.equals(identity(folder))) {
          throw inUse(folder, "another process");
        }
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

  /** Returns what stays the same when a folder is renamed or reached by another path. */
  private static Object identity(Path folder) throws IOException {
    Object key = Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
    return key != null ? key : folder.toRealPath();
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
    try {
      file.close();
    } catch (IOException e) {
      throw new WorldStoreException("A world's lock could not be released: " + e, e);
    } finally {
      System.getProperties().remove(entry);
    }
  }
}
