package dev.worldstore.internal.folder.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.util.Folders;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * Tells the files that a game left open from a copy of them. A crash leaves one revision, so it
 * needs no check that grows with the world. A copy that took time may mix several, and only reading
 * all of it shows that.
 *
 * <p>Each opening makes a small file anew, and the mark holds a hash of what the file system says
 * about that file and no copying tool can set: its inode and its change time.
 */
final class OpeningStamp {
  /** Stands for a stamp that is unknown, and matches none. */
  static final long NONE = 0;

  private OpeningStamp() {}

  /** Makes the file and returns its stamp. A failure only makes the next check a long one. */
  static long make(SlotFolder folder) {
    Path file = folder.stamp();
    try {
      Folders.deleteTree(file);
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        // New contents keep a tool such as rsync from taking an earlier file for the same.
        out.write(UUID.randomUUID().toString().getBytes(UTF_8));
      }
      if (Folders.WINDOWS) {
        // Windows would hand on the time of a file of this name that was deleted a moment ago.
        Files.setAttribute(file, "creationTime", FileTime.from(Instant.now()));
      }
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.worldstore").debug("{} cannot be written", file, e);
    }
    return read(folder);
  }

  static long read(SlotFolder folder) {
    try {
      return Digests.text(describe(folder.stamp()) + " " + identity(folder.database().path()));
    } catch (IOException e) {
      return NONE;
    }
  }

  private static String describe(Path file) throws IOException {
    return identity(file)
        + " "
        + Files.getAttribute(file, Folders.WINDOWS ? "creationTime" : "unix:ctime");
  }

  /** The device's number is left out, since it may change with each boot. */
  private static Object identity(Path file) throws IOException {
    return Folders.WINDOWS ? file.toRealPath() : Files.getAttribute(file, "unix:ino");
  }
}
