package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.engine.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** Which of a world's backups its rotation no longer keeps. */
final class Expiry {
  private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);

  private Expiry() {}

  /** Takes the backups newest first. Days and weeks count only if they have a backup. */
  static List<BackupFile> of(List<BackupFile> all, Settings.Rotation rotation) {
    Set<BackupFile> kept = new HashSet<>();
    List<BackupFile> current = all.stream().filter(BackupFile::isOnTimeline).toList();
    current.stream().limit(rotation.last()).forEach(kept::add);
    keepNewestOfEach(current, rotation.daily(), Expiry::day, kept);
    // Day 0 was a Thursday, and a week starts on Monday.
    keepNewestOfEach(current, rotation.weekly(), file -> Math.floorDiv(day(file) + 3, 7), kept);
    // Backups that a restore has abandoned are counted apart, so they push no others out.
    all.stream().filter(file -> !file.isOnTimeline()).limit(rotation.last()).forEach(kept::add);
    all.stream()
        .filter(file -> file.reason().equals(Backups.Reason.UPGRADE.word()))
        .limit(1)
        .forEach(kept::add);
    return all.stream().filter(file -> !kept.contains(file)).toList();
  }

  private static void keepNewestOfEach(
      List<BackupFile> files,
      int periods,
      ToLongFunction<BackupFile> period,
      Set<BackupFile> kept) {
    Set<Long> seen = new HashSet<>();
    for (BackupFile file : files) {
      if (seen.size() < periods && seen.add(period.applyAsLong(file))) {
        kept.add(file);
      }
    }
  }

  private static long day(BackupFile file) {
    return Math.floorDiv(file.header().millis(), DAY_MILLIS);
  }
}
