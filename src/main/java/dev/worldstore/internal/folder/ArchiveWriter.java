package dev.worldstore.internal.folder;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.ArchiveClaim.Held;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.SegmentFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SegmentName;
import dev.worldstore.internal.folder.backup.SegmentUpkeep;
import dev.worldstore.internal.folder.backup.SlotFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sends a slot's backups and segments to its archive, and deletes there what has expired. */
final class ArchiveWriter {
  /**
   * One of the slot's files.
   *
   * @param check throws {@link WorldStoreException.Damaged} unless the file is whole
   * @param isBulk whether it is sent with the backups, so that new segments do not wait for it
   */
  private record Upload(String key, Path path, long bytes, Runnable check, boolean isBulk) {}

  private final ObjectStore store;
  private final SlotFolder folder;
  private final ArchiveClaim claim;
  private final Set<String> damaged = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean bulkWaits = new AtomicBoolean();
  private volatile @Nullable Held claimed;

  ArchiveWriter(ObjectStore store, SlotFolder folder, ArchiveClaim claim) {
    this.store = store;
    this.folder = folder;
    this.claim = claim;
  }

  /** Forgets what the archive holds, since a request that failed may have taken effect. */
  void forget() {
    claimed = null;
  }

  /** Sends the segments, oldest first. Returns false if one was merged or deleted meanwhile. */
  boolean sendSegments() {
    Held held = held();
    List<Upload> files = segments(held);
    if (files.stream().anyMatch(file -> file.isBulk && isDue(held, file))) {
      bulkWaits.set(true);
    }
    boolean whole = send(held, files, false, () -> spareSegments(held, files));
    if (whole) {
      claim.updateNotes();
    }
    return whole;
  }

  /** The parts of a merge stay until it has arrived, since one may cut off an undone future. */
  private static List<String> spareSegments(Held held, List<Upload> files) {
    ArchiveListing listing = held.listing();
    boolean hasAll = files.stream().allMatch(file -> held.sizes().containsKey(file.key));
    List<SegmentName> spare = hasAll ? listing.spareSegments() : listing.segments().dead();
    return spare.stream().map(ArchiveListing::key).toList();
  }

  /** Notes that the archive has followed a restore, once it has nothing beyond the world. */
  void settleRestore(long worldRevision) {
    Held held = claimed;
    if (held != null && held.listing().lastRevision() <= worldRevision) {
      claim.settleRestore();
    }
  }

  /** Returns whether a restore would reach a revision, from what is known to have been sent. */
  boolean holds(long revision) {
    Held held = claimed;
    return held != null && held.listing().leadsTo(revision);
  }

  /** Returns whether work for {@link #sendBulk} may have turned up since this was last asked. */
  boolean foundBulk() {
    return bulkWaits.getAndSet(false);
  }

  /**
   * Sends the backups, newest first, and then the large merged segments. Returns false if one was
   * deleted meanwhile.
   */
  boolean sendBulk() {
    Held held = held();
    List<Upload> files = new ArrayList<>();
    for (BackupFile file : claim.ownBackups(held.notes())) {
      files.add(
          new Upload(
              ArchiveListing.key(file), file.path(), file.bytes(), file::requireWhole, true));
    }
    files.addAll(segments(held));
    Supplier<List<String>> spare =
        () ->
            held.listing().expiredBackups(held.notes()).stream().map(ArchiveListing::key).toList();
    return send(held, files, true, spare);
  }

  private List<Upload> segments(Held held) {
    long lastSent = held.listing().segments().lastNumber();
    List<Upload> files = new ArrayList<>();
    for (SegmentList.Live segment : SegmentList.ofAny(folder).live()) {
      files.add(
          new Upload(
              ArchiveListing.key(segment.name()),
              folder.segment(segment.name()),
              segment.bytes(),
              () -> SegmentFile.open(folder, segment.name()).close(),
              segment.name().last() <= lastSent && segment.bytes() > SegmentUpkeep.SMALL_BYTES));
    }
    return files;
  }

  private boolean isDue(Held held, Upload file) {
    return !Objects.equals(held.sizes().get(file.key), file.bytes) && !damaged.contains(file.key);
  }

  /** Nothing is deleted until all that replaces it is there, nor while the slot still has it. */
  private boolean send(Held held, List<Upload> files, boolean bulk, Supplier<List<String>> spare) {
    boolean checked = false;
    for (Upload file : files) {
      try {
        if (file.isBulk == bulk && isDue(held, file) && isWhole(file)) {
          requireOwner(checked);
          checked = true;
          store.put(file.key, file.path);
          held.sizes().put(file.key, file.bytes);
        }
      } catch (WorldStoreException e) {
        if (Files.exists(file.path)) {
          throw e;
        }
        return false;
      }
    }
    for (String key : spare.get()) {
      if (files.stream().noneMatch(file -> file.key.equals(key))) {
        requireOwner(checked);
        checked = true;
        store.delete(key);
        held.sizes().remove(key);
      }
    }
    return true;
  }

  /** A damaged file must not replace its good copy, or the segments that were merged into it. */
  private boolean isWhole(Upload file) {
    try {
      file.check.run();
      return true;
    } catch (WorldStoreException.Damaged e) {
      if (!Files.exists(file.path)) {
        throw e;
      }
      LoggerFactory.getLogger("dev.worldstore")
          .warn("Not sent to the archive {}: {}", store, e.getMessage());
      damaged.add(file.key);
      return false;
    }
  }

  private void requireOwner(boolean checked) {
    if (checked) {
      claim.requireOpen();
    } else {
      claim.requireOwner();
    }
  }

  private synchronized Held held() {
    Held held = claimed;
    if (held == null) {
      held = claim.make();
      claimed = held;
      bulkWaits.set(true);
    }
    return held;
  }
}
