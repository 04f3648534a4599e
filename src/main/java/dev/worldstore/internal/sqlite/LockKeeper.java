package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps a live database safe after this process has lost its POSIX locks on it, which happens
 * silently whenever other code, such as a backup plugin, opens and closes one of its files.
 *
 * <p>SQLite takes two locks only once. A shared lock on the database tells another process that it
 * is not the last to close, so that it leaves the log alone. A shared lock on the log's index tells
 * it that it is not the first to open, so that it does not reset the index. {@link #renew} takes
 * both again. If another process came and went before that, it has deleted the log and the index,
 * which this process still uses; they are then put back from hard links.
 *
 * <p>It is not thread-safe; {@link OpenFiles} guards it.
 */
final class LockKeeper {
  // These positions are part of SQLite's file format.
  private static final long DATABASE_LOCK = 0x40000002L;
  private static final long INDEX_LOCK = 128;

  /** SQLite only ever locks this byte of the index, so a value there lasts until a reset. */
  private static final long CANARY = 127;

  /**
   * Renewing the index's lock keeps newcomers out for microseconds, so it is not done too often.
   */
  private static final long INDEX_RENEWAL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** A file that SQLite has open. */
  private record Named(Path path, Object identity) {
    static Named of(Path path) throws IOException {
      return new Named(path, Folders.identity(path));
    }

    Path link() {
      return SqliteFile.linkTo(path);
    }

    boolean isInPlace() throws IOException {
      try {
        return identity.equals(Folders.identity(path));
      } catch (NoSuchFileException e) {
        return false;
      }
    }
  }

  private final Named databaseName;
  private final List<Named> sideFiles;
  private final RandomAccessFile database;
  private final RandomAccessFile index;
  private @Nullable FileLock databaseLock;
  private @Nullable FileLock indexLock;
  private long indexBytes;
  private long nextIndexRenewal = System.nanoTime();

  /** A connection must have read the database, so that its side files exist. */
  LockKeeper(Path file) throws IOException {
    // SQLite keeps the side files beside the target of a symbolic link.
    Path real = file.toRealPath();
    Path shm = real.resolveSibling(real.getFileName() + "-shm");
    databaseName = Named.of(real);
    sideFiles = List.of(Named.of(new SqliteFile(real).wal()), Named.of(shm));
    database = new RandomAccessFile(real.toFile(), "rw");
    try {
      index = new RandomAccessFile(shm.toFile(), "rw");
    } catch (IOException e) {
      database.close();
      throw e;
    }
    removeLinks();
    try {
      for (Named side : sideFiles) {
        Files.createLink(side.link(), side.path);
      }
    } catch (IOException | UnsupportedOperationException e) {
      // FAT has no hard links. Saving then fails if the log is deleted, instead of going on.
      LoggerFactory.getLogger("dev.worldstore").debug("The log of {} cannot be linked", file, e);
    }
  }

  /** Returns false if another process is in the way, so that the log may not be the one on disk. */
  boolean renew() throws IOException {
    // Java cannot take a lock that it believes it has, so two bytes take turns.
    boolean first = databaseLock == null || databaseLock.position() != DATABASE_LOCK;
    FileLock next = database.getChannel().tryLock(DATABASE_LOCK + (first ? 0 : 1), 1, true);
    if (next == null) {
      return false;
    }
    release(databaseLock);
    databaseLock = next;

    List<Named> missing = new ArrayList<>();
    for (Named side : sideFiles) {
      if (!side.isInPlace()) {
        missing.add(side);
      }
    }
    if (!missing.isEmpty() || System.nanoTime() - nextIndexRenewal >= 0) {
      // This lock is granted only while no other process is connected, and then keeps them all out.
      // One that is connected holds the index's lock itself.
      try (FileLock alone = database.getChannel().tryLock(DATABASE_LOCK + 2, 1, false)) {
        if (alone != null) {
          putBack(missing);
          release(indexLock);
          indexLock = index.getChannel().tryLock(INDEX_LOCK, 1, true);
          nextIndexRenewal = System.nanoTime() + INDEX_RENEWAL_NANOS;
        } else if (!missing.isEmpty()) {
          return false;
        }
      }
    }
    keepIndexLength();
    return true;
  }

  private void putBack(List<Named> missing) throws IOException {
    for (Named side : missing) {
      if (!databaseName.isInPlace() || !new Named(side.link(), side.identity).isInPlace()) {
        throw new IOException(side.path + " was moved or deleted while the world was open");
      }
      Files.deleteIfExists(side.path);
      Files.createLink(side.path, side.link());
      Folders.sync(requireNonNull(side.path.getParent()));
    }
  }

  /** A reset shortens the index, and touching mapped memory past a file's end kills the JVM. */
  private void keepIndexLength() throws IOException {
    long bytes = index.length();
    if (bytes < indexBytes) {
      index.setLength(indexBytes);
    }
    indexBytes = Math.max(indexBytes, bytes);
  }

  /** Returns whether another process has reset the index since the last call. */
  boolean indexWasReset() throws IOException {
    index.seek(CANARY);
    if (index.read() == 1) {
      return false;
    }
    index.seek(CANARY);
    index.write(1);
    return true;
  }

  private static void release(@Nullable FileLock lock) throws IOException {
    if (lock != null) {
      lock.release();
    }
  }

  void removeLinks() {
    sideFiles.forEach(side -> Folders.discard(side.link()));
  }

  /** Drops all of the process's locks on the files, SQLite's too. */
  void close() {
    try (database;
        index) {
      databaseLock = null;
      indexLock = null;
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.worldstore").warn("{} cannot be closed", databaseName.path, e);
    }
  }
}
