package dev.worldstore.internal.world;

import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The background work that a world's files need while it is open for writing: its log, backups,
 * second copy, archive and repairs. A world in PostgreSQL has none, and neither has a reader.
 */
public interface Upkeep {
  /** Starts the background work, before anything is written. */
  void start();

  /** Called by the writer when a transaction is durable, before {@code flush} returns. */
  void committed(Head head);

  /** Called by the writer after it has woken those who waited for a transaction. */
  void saved(Head head);

  /** Called when a save has met a damaged row. */
  void damageFound();

  /** Returns the revision after which the journal has yet to be copied. */
  long redoNeededAfter();

  /** Copies the journal now, if backups are on. */
  void copyRedo(Deadline deadline);

  /** Returns the size of the write-ahead log. */
  long walBytes();

  /** Returns when the newest backup was taken. It never blocks. */
  Optional<Instant> lastBackupTime();

  /** Returns what the backups and the journal's segments take. It never blocks. */
  long backupBytes();

  /** Returns how far the archive is behind, if there is one. It never blocks. */
  Optional<Duration> archiveLag();

  /** Ends the background work, and whatever else keeps the writer from saving. */
  void stop(Deadline deadline);

  /** Runs during closing, once every change is saved. */
  void afterLastSave(Deadline deadline);

  /** Brings the copies outside the database up to date, at closing and as the JVM ends. */
  void catchUp(Deadline deadline);

  /** Ends the work on those copies, just before the database is closed. */
  void release(Deadline deadline);

  /** Runs during closing, once the writer has stopped with changes unsaved. */
  void rescueUnsaved();
}
