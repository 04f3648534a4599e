package dev.worldstore.lab;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A world's backups, on its own disk and in its archive. A world does not remember its archive, so
 * whoever starts the lab names it. The page cannot, or it could make the lab read any place.
 */
record BackupLists(SavesFolder slots, Map<String, URI> archives) {
  /**
   * A backup, and the command that returns to it.
   *
   * @param mustFetch whether the command needs the file to be copied from the archive first
   */
  record Backup(
      String name,
      Instant time,
      long revision,
      long bytes,
      String reason,
      String label,
      boolean onTimeline,
      boolean mustFetch,
      String command) {}

  /** The world's own backups, how the newest stands, and the command that takes a new one. */
  record Own(List<Backup> backups, @Nullable Standing standing, String command) {}

  /**
   * What the archive holds.
   *
   * @param uri null if the lab was told of none
   * @param command the command that restores from it, or else the one that tells the lab of it
   */
  record Archived(
      @Nullable String uri, List<Backup> backups, @Nullable Standing standing, String command) {}

  Own own(String slot) {
    List<Care.Backup> own = slots.checked(slot).care(slot).backups();
    return new Own(
        own.stream().map(backup -> shown(backup, backup, byName(slot, backup))).toList(),
        standing(slot, own, own),
        new CommandText("backup", slots.path(slot)).toString());
  }

  Archived archived(String slot) {
    URI uri = archives.get(slot);
    if (uri == null) {
      return new Archived(
          null,
          List.of(),
          null,
          new CommandText("lab", slots.folder()).option("--archive", slot + "=URI").toString());
    }
    Supplier<CommandText> restore =
        () -> new CommandText("restore", slots.path(slot)).option("--from", uri);
    List<Care.Backup> archived = Archive.at(uri).backups();
    List<Care.Backup> own = slots.checked(slot).care(slot).backups();
    List<Backup> shown = new ArrayList<>();
    for (Care.Backup backup : archived) {
      // A revision names a state of the archive's present timeline, and never an undone one.
      CommandText command =
          backup.isOnTimeline()
              ? restore.get().option("--revision", backup.revision())
              : byName(slot, backup);
      shown.add(shown(backup, among(own, backup), command));
    }
    return new Archived(
        uri.toString(), shown, standing(slot, archived, own), restore.get().toString());
  }

  Archive archive(String slot) {
    URI uri = archives.get(slot);
    if (uri == null) {
      throw new HttpError(404, "The lab was started without an archive for this world");
    }
    return Archive.at(uri);
  }

  private CommandText byName(String slot, Care.Backup backup) {
    return new CommandText("restore", slots.path(slot)).option("--backup", backup.name());
  }

  /** Judges the backup that a restore would start from. */
  private @Nullable Standing standing(
      String slot, List<Care.Backup> backups, List<Care.Backup> own) {
    if (backups.isEmpty()) {
      return null;
    }
    Care.Backup newest =
        backups.stream().filter(Care.Backup::isOnTimeline).findFirst().orElse(backups.get(0));
    return Standing.of(newest, among(own, newest), slots.revision(slot));
  }

  private static Care.@Nullable Backup among(List<Care.Backup> own, Care.Backup backup) {
    return own.stream()
        .filter(each -> each.name().equals(backup.name()) && each.bytes() == backup.bytes())
        .findFirst()
        .orElse(null);
  }

  /** An archive hears of a restore only when the game next opens the world. */
  private static Backup shown(Care.Backup backup, Care.@Nullable Backup own, CommandText restore) {
    return new Backup(
        backup.name(),
        backup.time(),
        backup.revision(),
        backup.bytes(),
        backup.reason(),
        backup.label().orElse(""),
        backup.isOnTimeline() && (own == null || own.isOnTimeline()),
        !backup.isOnTimeline() && own == null,
        restore.toString());
  }
}
