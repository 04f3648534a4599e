package dev.worldstore.internal.folder;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SegmentName;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a slot's backups and segments to its archive, and deletes there what has expired.
 *
 * <p>An archive has one owner: the opening whose token is in its notes. An opening takes over only
 * from an earlier one of the same slot, and checks the token again before it changes anything. So
 * of two copies of a world, one is refused.
 */
final class ArchiveWriter {
  private final ObjectStore store;
  private final SlotFolder folder;
  private final SlotNotes slotNotes;
  private final BooleanSupplier stopped;
  private final String token = UUID.randomUUID().toString();
  private final long firstRevision;
  private final SegmentList firstSegments;

  /** The archive's files and notes, once it has been claimed. */
  private record Claim(Map<String, Long> sizes, Notes notes) {
    ArchiveListing listing() {
      return ArchiveListing.of(sizes, notes);
    }
  }

  private volatile @Nullable Claim claim;

  /** Takes the revision that the world is being opened at, before anything is written. */
  ArchiveWriter(
      ObjectStore store,
      SlotFolder folder,
      SlotNotes slotNotes,
      long firstRevision,
      BooleanSupplier stopped) {
    this.store = store;
    this.folder = folder;
    this.slotNotes = slotNotes;
    this.firstRevision = firstRevision;
    firstSegments = SegmentList.ofAny(folder);
    this.stopped = stopped;
  }

  /** Forgets what the archive holds, since a request that failed may have taken effect. */
  void forget() {
    claim = null;
  }

  /** Sends the segments, oldest first. Returns false if one was merged or deleted meanwhile. */
  boolean sendSegments() {
    Claim held = claim();
    Map<String, Path> files = new LinkedHashMap<>();
    for (SegmentList.Live segment : SegmentList.of(folder).live()) {
      files.put(ArchiveListing.key(segment.name()), folder.segment(segment.name()));
    }
    return send(
        held,
        files,
        () -> held.listing().spareSegments().stream().map(ArchiveListing::key).toList());
  }

  /** Returns whether a restore would reach a revision, from what is known to have been sent. */
  boolean holds(long revision) {
    Claim held = claim;
    return held != null && held.listing().leadsTo(revision);
  }

  /** Sends the backups, newest first. Returns false if one was rotated away meanwhile. */
  boolean sendBackups() {
    Claim held = claim();
    Map<String, Path> files = new LinkedHashMap<>();
    for (BackupFile backup : ownBackups(held.notes)) {
      files.put(ArchiveListing.key(backup), backup.path());
    }
    return send(
        held,
        files,
        () -> held.listing().expiredBackups(held.notes).stream().map(ArchiveListing::key).toList());
  }

  private List<BackupFile> ownBackups(Notes notes) {
    return new Backups(folder, Clock.systemUTC())
        .list().stream().filter(file -> file.header().worldId().equals(notes.worldId())).toList();
  }

  /** Nothing is deleted until all that replaces it is there, nor while the slot still has it. */
  private boolean send(Claim held, Map<String, Path> files, Supplier<List<String>> spare) {
    boolean checked = false;
    for (Map.Entry<String, Path> file : files.entrySet()) {
      long bytes = file.getValue().toFile().length();
      if (!Objects.equals(held.sizes.get(file.getKey()), bytes)) {
        requireOwner(checked);
        checked = true;
        try {
          store.put(file.getKey(), file.getValue());
        } catch (WorldStoreException e) {
          if (Files.exists(file.getValue())) {
            throw e;
          }
          return false;
        }
        held.sizes.put(file.getKey(), bytes);
      }
    }
    for (String key : spare.get()) {
      if (!files.containsKey(key)) {
        requireOwner(checked);
        checked = true;
        store.delete(key);
        held.sizes.remove(key);
      }
    }
    return true;
  }

  private void requireOwner(boolean checked) {
    if (stopped.getAsBoolean()) {
      throw new WorldStoreException("The world has been closed");
    }
    if (!checked && !token.equals(ArchiveListing.notes(store).archiveOwner())) {
      throw new WorldStoreException(
          "Its notes are gone, or another copy of the world has claimed it");
    }
  }

  private synchronized Claim claim() {
    Claim held = claim;
    if (held != null) {
      return held;
    }
    Notes theirs = ArchiveListing.notes(store);
    Map<String, Long> sizes = new ConcurrentHashMap<>(store.list(ArchiveListing.FOLDER));
    ArchiveListing listing = ArchiveListing.of(sizes, theirs);
    boolean takesOver = !token.equals(theirs.archiveOwner());
    if (takesOver && !mayTakeOver(theirs, listing)) {
      throw new WorldStoreException(
          "It belongs to another world, or to another copy of this one, and was left as it is."
              + " Give this world an archive of its own, or restore it from that one");
    }
    // The slot knows both tokens first, so a crash in between locks nobody out.
    slotNotes.edit(notes -> notes.archiveOwner(token, theirs.archiveOwner()));
    Notes ours = Notes.read(folder);
    if (!token.equals(ours.archiveOwner())) {
      throw new WorldStoreException("The slot's notes cannot be written");
    }
    ours.abandon(abandoned(listing, ours, takesOver));
    putNotes(ours);
    held = new Claim(sizes, ours);
    claim = held;
    return held;
  }

  private boolean mayTakeOver(Notes theirs, ArchiveListing listing) {
    Notes ours = Notes.read(folder);
    String owner = theirs.archiveOwner();
    if (owner != null && !Objects.equals(theirs.worldId(), ours.worldId())) {
      return false;
    }
    if (owner != null && ours.archiveOwner() != null) {
      return ours.knowsArchiveOwner(owner)
          && listing.segments().lastNumber() <= firstSegments.lastNumber();
    }
    // One side has lost its notes, so the last segment must tell.
    List<SegmentList.Live> live = listing.segments().live();
    if (live.isEmpty()) {
      List<String> names = ownBackups(ours).stream().map(BackupFile::name).toList();
      return listing.isEmpty() || names.contains(listing.backups().get(0).name());
    }
    SegmentName last = live.get(live.size() - 1).name();
    return List.of(firstSegments, SegmentList.of(folder)).stream()
        .anyMatch(list -> list.live().stream().anyMatch(own -> own.name().equals(last)));
  }

  /** The slot knows of its own backups. The archive may have more, from before a restore. */
  private List<BackupFile> abandoned(ArchiveListing listing, Notes ours, boolean takesOver) {
    List<BackupFile> own = ownBackups(ours);
    List<String> names = own.stream().map(BackupFile::name).toList();
    List<BackupFile> abandoned = new ArrayList<>();
    own.stream().filter(backup -> !backup.isOnTimeline()).forEach(abandoned::add);
    for (BackupFile backup : listing.backups()) {
      boolean undone = takesOver && backup.revision() > firstRevision;
      if (!names.contains(backup.name()) && (!backup.isOnTimeline() || undone)) {
        abandoned.add(backup);
      }
    }
    return abandoned;
  }

  private void putNotes(Notes notes) {
    Path draft = folder.path().resolve(".archive-notes");
    try {
      requireOwner(true);
      store.put(SlotFolder.NOTES, Files.write(draft, notes.toBytes()));
    } catch (IOException e) {
      throw Folders.failure("The archive's notes cannot be made", folder.path(), e);
    } finally {
      Folders.discard(draft);
    }
  }
}
