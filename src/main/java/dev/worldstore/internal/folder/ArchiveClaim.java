package dev.worldstore.internal.folder;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.folder.backup.ArchiveListing;
import dev.worldstore.internal.folder.backup.BackupFile;
import dev.worldstore.internal.folder.backup.Backups;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SegmentFile;
import dev.worldstore.internal.folder.backup.SegmentList;
import dev.worldstore.internal.folder.backup.SegmentName;
import dev.worldstore.internal.folder.backup.Segments;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.Mark;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.util.Folders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * An opening's claim to be an archive's one owner, whose token is in the archive's notes.
 *
 * <p>It takes over only from an opening that the slot descends from, and only if the archive holds
 * nothing from after the two parted, or a restore has given that up. So neither a second copy nor a
 * world that has lost changes overwrites what the archive has.
 */
final class ArchiveClaim {
  /** The files and notes of an archive that has been claimed. */
  record Held(Map<String, Long> sizes, Notes notes) {
    ArchiveListing listing() {
      return ArchiveListing.of(sizes, notes);
    }
  }

  private final ObjectStore store;
  private final SlotFolder folder;
  private final SlotNotes slotNotes;
  private final BooleanSupplier stopped;
  private final String token = UUID.randomUUID().toString();
  private final long firstRevision;
  private final long firstSegment;
  private Map<String, String> sentSettings = Map.of();

  /** Takes the revision that the world is being opened at, before anything is written. */
  ArchiveClaim(
      ObjectStore store,
      SlotFolder folder,
      SlotNotes slotNotes,
      long firstRevision,
      BooleanSupplier stopped) {
    this.store = store;
    this.folder = folder;
    this.slotNotes = slotNotes;
    this.firstRevision = firstRevision;
    firstSegment = SegmentList.ofAny(folder).lastNumber();
    this.stopped = stopped;
  }

  /** Claims the archive, or throws and leaves it as it is. */
  synchronized Held make() {
    Notes ours = Notes.read(folder);
    if (ours.lastArchiveWas(store.toString()) && store.isAbsent()) {
      throw new WorldStoreException(
          "Its folder is gone. Mount its disk again, or create the folder to start it anew");
    }
    Notes theirs = ArchiveListing.notes(store);
    Map<String, Long> sizes = new ConcurrentHashMap<>(store.list(ArchiveListing.FOLDER));
    ArchiveListing listing = ArchiveListing.of(sizes, theirs);
    if (!token.equals(theirs.archiveOwner())) {
      part(ours);
      requireRightToTakeOver(ours, theirs, listing);
      slotNotes.edit(
          notes -> {
            part(notes);
            notes.claimingArchive(token, theirs.archiveOwner());
          });
      requireNoted(Notes.read(folder).knowsArchiveOwner(token));
      for (SegmentName name : unshared(listing, ours)) {
        requireOpen();
        store.delete(ArchiveListing.key(name));
        sizes.remove(ArchiveListing.key(name));
      }
    }
    ours.abandon(abandoned(listing, ours));
    ours.claimedArchive(token, store.toString());
    putNotes(ours);
    slotNotes.edit(notes -> notes.claimedArchive(token, store.toString()));
    requireNoted(token.equals(Notes.read(folder).archiveOwner()));
    return new Held(sizes, ours);
  }

  /** The opening has noted this already, unless the notes were lost or could not be written. */
  private void part(Notes notes) {
    if (!token.equals(notes.archiveOwner())) {
      notes.partFromArchive(firstSegment, firstRevision);
    }
  }

  private static void requireNoted(boolean noted) {
    if (!noted) {
      throw new WorldStoreException("The slot's notes cannot be written");
    }
  }

  private void requireRightToTakeOver(Notes ours, Notes theirs, ArchiveListing listing) {
    if (!descends(ours, theirs, listing)) {
      throw new WorldStoreException(
          "It belongs to another world, or to another copy of this one, and was left as it is."
              + " Give this world an archive of its own, or restore it from that one");
    }
    if (listing.lastRevision() > ours.sharedRevision() && !ours.isRestored()) {
      throw new WorldStoreException(
          "It has revisions "
              + (ours.sharedRevision() + 1)
              + " to "
              + listing.lastRevision()
              + ", which this world has lost, and was left as it is. To get them back, close the"
              + " world and run 'restore --from' with this archive. To go on without them, give"
              + " the world a new archive, or run 'restore --revision' with its current revision");
    }
  }

  private boolean descends(Notes ours, Notes theirs, ArchiveListing listing) {
    String owner = theirs.archiveOwner();
    if (owner != null && !Objects.equals(theirs.worldId(), ours.worldId())) {
      return false;
    }
    if (owner != null && ours.archiveOwner() != null) {
      return ours.knowsArchiveOwner(owner)
          && (unshared(listing, ours).isEmpty() || hasLostOnlySegments(listing, ours));
    }
    // One side has lost its notes, so the last segment must tell.
    List<SegmentList.Live> live = listing.segments().live();
    if (live.isEmpty()) {
      List<String> names = ownBackups(ours).stream().map(BackupFile::name).toList();
      return listing.isEmpty() || names.contains(listing.backups().get(0).name());
    }
    SegmentName last = live.get(live.size() - 1).name();
    return last.last() <= Math.min(ours.sharedSegment(), SegmentList.ofAny(folder).lastNumber())
        && hasPassedThrough(last, ours);
  }

  /** Returns the segments whose numbers the slot uses again, in a safe order for deleting them. */
  private static List<SegmentName> unshared(ArchiveListing listing, Notes ours) {
    List<SegmentName> names = new ArrayList<>(listing.segments().dead());
    int dead = names.size();
    listing.segments().live().forEach(segment -> names.add(dead, segment.name()));
    names.removeIf(name -> name.last() <= ours.sharedSegment());
    return names;
  }

  /** Returns whether the slot still has the changes of the segments that only the archive has. */
  private boolean hasLostOnlySegments(ArchiveListing listing, Notes ours) {
    List<SegmentName> lost =
        listing.segments().live().stream()
            .map(SegmentList.Live::name)
            .filter(name -> name.last() > ours.sharedSegment())
            .toList();
    // A slot that has lost its backups too would use their numbers again.
    List<String> names = ownBackups(ours).stream().map(BackupFile::name).toList();
    boolean sharesBackups =
        listing.backups().isEmpty()
            || listing.backups().stream().anyMatch(backup -> names.contains(backup.name()));
    long floor =
        SqliteStorage.inspect(
            folder.database(), db -> SegmentList.ofAny(folder).redoFloor(db.head()));
    return sharesBackups
        && floor <= lost.get(0).from()
        && hasPassedThrough(lost.get(lost.size() - 1), ours);
  }

  /** Names cannot tell, since two copies that are played alike give their segments the same. */
  private boolean hasPassedThrough(SegmentName last, Notes ours) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    store.get(ArchiveListing.key(last), bytes);
    Mark end = SegmentFile.endOf(bytes.toByteArray());
    if (end == null) {
      return false;
    }
    for (SegmentList.Live own : SegmentList.ofAny(folder).live()) {
      if (own.name().equals(last) && (!own.isCut() || ours.isRestored())) {
        try (SegmentFile file = SegmentFile.open(folder, last)) {
          return file.to().equals(end);
        } catch (WorldStoreException.Damaged e) {
          break;
        }
      }
    }
    return SqliteStorage.inspect(folder.database(), db -> Segments.hasPassed(db, end));
  }

  /** The slot knows of its own backups. The archive may have more, from before a restore. */
  private List<BackupFile> abandoned(ArchiveListing listing, Notes ours) {
    List<BackupFile> own = ownBackups(ours);
    List<String> names = own.stream().map(BackupFile::name).toList();
    List<BackupFile> abandoned = new ArrayList<>();
    own.stream().filter(backup -> !backup.isOnTimeline()).forEach(abandoned::add);
    for (BackupFile backup : listing.backups()) {
      boolean undone = backup.revision() > ours.sharedRevision();
      if (!names.contains(backup.name()) && (!backup.isOnTimeline() || undone)) {
        abandoned.add(backup);
      }
    }
    return abandoned;
  }

  List<BackupFile> ownBackups(Notes notes) {
    return new Backups(folder, Clock.systemUTC())
        .list().stream().filter(file -> file.header().worldId().equals(notes.worldId())).toList();
  }

  /** From now on, a world that has less than the archive has lost changes. */
  void settleRestore() {
    slotNotes.edit(notes -> notes.restored(false));
  }

  /** Brings the archive's notes up to date, once it has all segments. */
  synchronized void updateNotes() {
    Notes ours = Notes.read(folder);
    if (!ours.settings().isEmpty() && !ours.settings().equals(sentSettings)) {
      Notes theirs = requireOwner();
      theirs.settings(ours.settings());
      putNotes(theirs);
    }
  }

  /** Reads the archive's notes again, which comes before anything there is changed. */
  Notes requireOwner() {
    requireOpen();
    Notes theirs = ArchiveListing.notes(store);
    if (!token.equals(theirs.archiveOwner())) {
      throw new WorldStoreException(
          "Its notes are gone, or another copy of the world has claimed it");
    }
    return theirs;
  }

  void requireOpen() {
    if (stopped.getAsBoolean()) {
      throw new WorldStoreException("The world has been closed");
    }
  }

  private void putNotes(Notes notes) {
    Path draft = folder.path().resolve(".archive-notes");
    try {
      requireOpen();
      store.put(SlotFolder.NOTES, Files.write(draft, notes.toBytes()));
      sentSettings = notes.settings();
    } catch (IOException e) {
      throw Folders.failure("The archive's notes cannot be made", folder.path(), e);
    } finally {
      Folders.discard(draft);
    }
  }
}
