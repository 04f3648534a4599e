package dev.worldstore.internal.world;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;
import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.util.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What a backend does for an open world: the public {@link Care}, and its background work. */
public interface BackendCare extends Care {
  /** Makes the care of a world that is being assembled. It must start nothing yet. */
  interface Factory {
    BackendCare create(
        Access access,
        WorldReader reader,
        Writer writer,
        Durability durability,
        Metadata metadata,
        Compaction compaction);
  }

  /** Starts the background work, before anything is written. */
  default void start() {}

  /** Called by the writer when a transaction is durable, before {@code flush} returns. */
  default void committed(Head head) {}

  /** Called by the writer after it has woken those who waited for a transaction. */
  default void saved(Head head) {}

  /** Called when a save has met a damaged row. */
  default void damageFound() {}

  /** Returns the revision after which the journal has yet to be copied. */
  default long redoNeededAfter() {
    return Long.MAX_VALUE;
  }

  /** Copies the journal now, where there is a second copy. */
  default void copyRedo(Deadline deadline) {}

  /** Returns the size of the write-ahead log, where there is one. */
  default long walBytes() {
    return 0;
  }

  /** Returns when the newest backup was taken. It never blocks. */
  default Optional<Instant> lastBackupTime() {
    return Optional.empty();
  }

  /** Returns what the backups and the journal's segments take. It never blocks. */
  default long backupBytes() {
    return 0;
  }

  /** Returns how far the archive is behind, if there is one. It never blocks. */
  default Optional<Duration> archiveLag() {
    return Optional.empty();
  }

  /** Ends the background work, and whatever else keeps the writer from saving. */
  default void stop(Deadline deadline) {}

  /** Runs during closing, once every change is saved. */
  default void afterLastSave(Deadline deadline) {}

  /** Brings the copies outside the database up to date, at closing and as the JVM ends. */
  default void catchUp(Deadline deadline) {}

  /** Ends the work on those copies, just before the database is closed. */
  default void release(Deadline deadline) {}

  /** Runs during closing, once the writer has stopped with changes unsaved. */
  default void rescueUnsaved() {}
}
