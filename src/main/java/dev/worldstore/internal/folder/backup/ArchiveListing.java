package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.folder.archive.ObjectStore;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an archive holds, as the names show it. An archive is a slot without its database: the
 * notes, the backups and the segments. Files of any other name are left alone.
 *
 * @param backups newest first, with no more in their headers than their names say
 */
public record ArchiveListing(List<BackupFile> backups, SegmentList segments) {
  public static final String FOLDER = "backups";

  private static final String BACKUPS = FOLDER + "/";
  private static final String SEGMENTS = BACKUPS + "segments/";

  public static ArchiveListing of(Map<String, Long> sizes, Notes notes) {
    List<BackupFile> backups = new ArrayList<>();
    Map<SegmentName, Long> segments = new HashMap<>();
    sizes.forEach(
        (key, bytes) -> {
          String name = key.substring(key.lastIndexOf('/') + 1);
          SegmentName segment = SegmentName.parse(name);
          BackupFile backup = BackupFile.named(name, bytes, !notes.isAbandoned(name));
          if (segment != null && key.equals(key(segment))) {
            segments.put(segment, bytes);
          } else if (backup != null && key.equals(key(backup))) {
            backups.add(backup);
          }
        });
    backups.sort(
        Comparator.comparingLong((BackupFile file) -> file.header().sequence()).reversed());
    return new ArchiveListing(backups, SegmentList.of(segments));
  }

  /** Returns an archive's notes, which are empty if they are missing or damaged. */
  public static Notes notes(ObjectStore store) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    store.get(SlotFolder.NOTES, bytes);
    return Notes.of(bytes.toByteArray());
  }

  public static String key(SegmentName segment) {
    return SEGMENTS + segment;
  }

  public static String key(BackupFile backup) {
    return BACKUPS + backup.name();
  }

  public boolean isEmpty() {
    return backups.isEmpty() && segments.live().isEmpty();
  }

  /** Returns the backups of the timeline, the highest revision first. */
  public List<BackupFile> bases() {
    List<BackupFile> current = backups.stream().filter(BackupFile::isOnTimeline).toList();
    return current.stream()
        .filter(backup -> current.stream().noneMatch(other -> takesBack(other, backup)))
        .sorted(Comparator.comparingLong(BackupFile::revision).reversed())
        .toList();
  }

  /** Returns whether the world went back between two backups. Their numbers may have restarted. */
  private static boolean takesBack(BackupFile later, BackupFile earlier) {
    return later.revision() < earlier.revision()
        && later.header().sequence() > earlier.header().sequence()
        && !later.time().isBefore(earlier.time());
  }

  /** Returns the last revision that a name tells of, or -1. */
  public long lastRevision() {
    List<SegmentList.Live> live = segments.live();
    return Math.max(
        live.isEmpty() ? -1 : live.get(live.size() - 1).upTo(),
        bases().stream().mapToLong(BackupFile::revision).findFirst().orElse(-1));
  }

  /**
   * Returns whether the segments lead to a revision from a backup here, or from the empty world.
   */
  public boolean leadsTo(long revision) {
    long floor = segments.floorOf(revision);
    return floor == 0
        || backups.stream().anyMatch(file -> file.isOnTimeline() && file.revision() >= floor);
  }

  /** Returns the backups that the slot's rotation no longer keeps. */
  public List<BackupFile> expiredBackups(Notes notes) {
    return Expiry.of(
        backups.stream().filter(file -> file.header().label().isEmpty()).toList(),
        notes.rotation());
  }

  /** Returns the segments that others have replaced, or whose changes a backup here holds. */
  public List<SegmentName> spareSegments() {
    long backedUp = bases().stream().mapToLong(BackupFile::revision).findFirst().orElse(-1);
    List<SegmentName> spare = new ArrayList<>(segments.dead());
    segments.live().stream()
        .filter(segment -> segment.upTo() <= backedUp)
        .forEach(segment -> spare.add(segment.name()));
    return spare;
  }
}
