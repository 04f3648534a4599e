package dev.worldstore.lab;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A world's backups, on its own disk and in its archive. A world does not remember its archive, so
 * whoever starts the lab names it. The page cannot, or it could make the lab read any place.
 */
record Backups(SavesFolder slots, Map<String, URI> archives) {
  /** A backup, and the command that returns to it. */
  record Backup(
      String name,
      Instant time,
      long revision,
      long bytes,
      String reason,
      String label,
      boolean onTimeline,
      String command) {}

  /** The world's own backups, and the command that takes a new one. */
  record Own(List<Backup> backups, String command) {}

  /**
   * What the archive holds.
   *
   * @param uri null if the lab was told of none
   * @param command the command that restores from it, or else the one that tells the lab of it
   */
  record Archived(@Nullable String uri, List<Backup> backups, String command) {}

  Own own(String slot) {
    SlotCare care = slots.checked(slot).care(slot);
    Path folder = slots.path(slot);
    return new Own(
        care.backups().stream()
            .map(
                backup ->
                    shown(
                        backup,
                        new CommandText("restore", folder).option("--backup", backup.name())))
            .toList(),
        new CommandText("backup", folder).toString());
  }

  Archived archived(String slot) {
    URI uri = archives.get(slot);
    if (uri == null) {
      return new Archived(
          null,
          List.of(),
          new CommandText("lab", slots.folder()).option("--archive", slot + "=URI").toString());
    }
    Supplier<CommandText> restore =
        () -> new CommandText("restore", slots.path(slot)).option("--from", uri);
    return new Archived(
        uri.toString(),
        Archive.at(uri).backups().stream()
            .map(backup -> shown(backup, restore.get().option("--revision", backup.revision())))
            .toList(),
        restore.get().toString());
  }

  Archive archive(String slot) {
    URI uri = archives.get(slot);
    if (uri == null) {
      throw new HttpError(404, "The lab was started without an archive for this world");
    }
    return Archive.at(uri);
  }

  private static Backup shown(Care.Backup backup, CommandText restore) {
    return new Backup(
        backup.name(),
        backup.time(),
        backup.revision(),
        backup.bytes(),
        backup.reason(),
        backup.label().orElse(""),
        backup.isOnTimeline(),
        restore.toString());
  }
}
