package dev.worldstore.internal.folder;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import dev.worldstore.internal.util.SlotLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hidden folders in which worlds are made and deleted.
 *
 * <p>No system swaps two folders in one step. So a world is replaced by moving it <i>into</i> its
 * finished successor, which then takes its name. The first rename decides: from then on, whoever
 * misses the slot does the second.
 */
record Scratches(Path root) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final String SCRATCH = ".worldstore-scratch-";
  private static final String DELETED = SCRATCH + "deleted-";
  private static final String REPLACED = ".replaced";
  private static final Duration GRACE = Duration.ofMinutes(1);

  static boolean isScratch(Path folder) {
    return startsWith(folder, SCRATCH);
  }

  private static boolean startsWith(Path folder, String prefix) {
    return String.valueOf(folder.getFileName()).startsWith(prefix);
  }

  Path forCreating() {
    return named(SCRATCH);
  }

  Path forDeleting() {
    return named(DELETED);
  }

  private Path named(String prefix) {
    return root.resolve(prefix + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** Puts a finished world in the place of another. The caller holds the locks of both. */
  static void replace(Path old, SlotLock oldLock, Path scratch, SlotLock lock) throws IOException {
    // The old world is about to depend on the scratch folder's name.
    Folders.sync(requireNonNull(scratch.getParent()));
    Folders.create(scratch.resolve(REPLACED));
    Folders.move(old, scratch.resolve(REPLACED).resolve(old.getFileName()), oldLock);
    try {
      Folders.move(scratch, old, lock);
    } catch (IOException e) {
      // Someone who missed the slot may have been quicker.
      if (Files.exists(scratch)) {
        throw e;
      }
    }
    discardReplaced(old);
  }

  /** Deletes the world that a slot's world has replaced, if it is still there. */
  static void discardReplaced(Path slot) {
    Folders.discard(slot.resolve(REPLACED));
  }

  /** Does the second rename of each replacement that has had its first. */
  void finishReplacing() {
    try {
      for (Path child : Folders.children(root)) {
        for (String slot : replacedBy(child)) {
          Folders.move(child, root.resolve(slot));
          discardReplaced(root.resolve(slot));
        }
      }
    } catch (IOException e) {
      LOG.debug("Replacing a world in {} is left for later", root, e);
    }
  }

  private static String[] replacedBy(Path folder) {
    boolean creating = isScratch(folder) && !startsWith(folder, DELETED);
    String[] slots = creating ? folder.resolve(REPLACED).toFile().list() : null;
    return slots == null ? new String[0] : slots;
  }

  /** Deletes a scratch folder, unless it is already a slot's world. */
  static void discard(Path scratch) {
    if (replacedBy(scratch).length == 0) {
      Folders.discard(scratch);
    }
  }

  /** Removes what a crash, or a program with a file open, left of a creation or a deletion. */
  void sweep() throws IOException {
    long cutoff = System.currentTimeMillis() - GRACE.toMillis();
    for (Path child : Folders.children(root)) {
      if (startsWith(child, DELETED)
          || (isScratch(child) && child.toFile().lastModified() < cutoff)) {
        try {
          SlotLock.take(child).close();
          discard(child);
        } catch (WorldStoreException inUse) {
          LOG.debug("Leaving {}", child, inUse);
        }
      }
    }
  }
}
