package dev.worldstore.internal.folder;

import dev.worldstore.Warning;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.Notifier;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The notes of a slot whose world is open, and above all whether that world is suspected of damage.
 */
final class SlotNotes {
  private final SlotFolder folder;
  private final Notifier notifier;
  private boolean suspect;
  private boolean closed;
  private Map<String, String> keptSettings = Map.of();

  SlotNotes(SlotFolder folder, Notifier notifier) {
    this.folder = folder;
    this.notifier = notifier;
  }

  /** Tells the game of damage, and marks the world as suspect. */
  void reportDamage(String message, @Nullable Throwable cause) {
    markSuspect();
    notifier.warn(new Warning(Warning.Kind.DAMAGE_FOUND, message, cause));
  }

  /**
   * Reports damage that a read has met, but only once, since the game may repeat that read often.
   */
  synchronized void readFoundDamage(WorldStoreException.Damaged damage) {
    if (!suspect) {
      reportDamage(String.valueOf(damage.getMessage()), damage);
    }
  }

  /** A suspect world is verified in full when it is next opened, whatever its size. */
  synchronized void markSuspect() {
    if (!suspect) {
      suspect = true;
      edit(notes -> notes.suspect(true));
    }
  }

  synchronized void repaired(Settings settings) {
    suspect = false;
    edit(notes -> notes.suspect(false));
    Checkup.takeNotes(folder, settings);
  }

  /** Keeps the settings that no journal holds. It writes only if they have changed. */
  synchronized void keepSettings(Metadata metadata) {
    Map<String, String> now = Notes.settingsOf(metadata::get);
    if (!now.equals(keptSettings)) {
      edit(notes -> notes.settings(now));
      keptSettings = now;
    }
  }

  synchronized void edit(Consumer<Notes> edit) {
    try {
      if (!closed) {
        Notes.update(folder, edit);
      }
    } catch (WorldStoreException e) {
      LoggerFactory.getLogger("dev.worldstore").warn("{}: {}", folder.path(), e.getMessage());
    }
  }

  /** Ends all edits, because the slot's lock is about to be released. */
  synchronized void close() {
    closed = true;
  }
}
