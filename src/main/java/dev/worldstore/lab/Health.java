package dev.worldstore.lab;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The full checks of a world and of its archive, and the drill. Each reads everything, which holds
 * back a running game's log, so they take small worlds and one at a time.
 */
final class Health {
  private static final long MAX_BYTES = 256 << 20;
  private static final int MAX_PROBLEMS = 100;

  /**
   * The result of a check.
   *
   * @param revision the one that was checked, unless the damage hides it
   */
  record Check(boolean sound, @Nullable Long revision, String summary, List<String> problems) {
    static Check of(Care.Report report) {
      return new Check(
          report.isSound(),
          report.revision().isPresent() ? report.revision().getAsLong() : null,
          report.summary(),
          report.problems().stream().limit(MAX_PROBLEMS).map(Care.Problem::message).toList());
    }
  }

  /** The check of an archive. It has no standing if the world, or the archive, gives no world. */
  record ArchiveCheck(Check check, @Nullable Standing standing) {}

  private interface Work<T> {
    T run() throws IOException;
  }

  private final SavesFolder slots;
  private final Semaphore turn = new Semaphore(1);

  Health(SavesFolder slots) {
    this.slots = slots;
  }

  Check verify(String slot) throws IOException {
    SlotCare care = slots.checked(slot).care(slot);
    Check check =
        Check.of(readingAll(bytes(slot), "'worldstore verify' checks any.", care::verify));
    if (check.sound) {
      slots.noteSound(slot);
    } else {
      slots.noteDamage(slot, check.problems.get(0));
    }
    return check;
  }

  ArchiveCheck verify(String slot, Archive archive) throws IOException {
    long bytes = archive.backups().stream().mapToLong(Care.Backup::bytes).sum();
    return readingAll(
        bytes,
        "'worldstore verify' checks any archive.",
        () -> {
          Long began = slots.revision(slot);
          Check check = Check.of(archive.verify());
          return new ArchiveCheck(
              check,
              began == null || check.revision == null ? null : compare(slot, archive, began));
        });
  }

  /** A report does not say whose revision it rebuilt, so the archive is restored to find out. */
  private Standing compare(String slot, Archive archive, long began) throws IOException {
    Path folder = Files.createTempDirectory("worldstore-archive-");
    try {
      archive.restore(folder.resolve(slot));
      try (World copy = Saves.in(folder).openReadOnly(slot);
          World world = slots.open(slot)) {
        return Standing.of(copy, world, began);
      }
    } finally {
      Folders.deleteTree(folder);
    }
  }

  Drill.Outcome drill(Request request) throws IOException {
    DrillDamage damage = request.choice("damage", DrillDamage.class);
    Drill.Source source = request.choice("source", Drill.Source.class);
    String slot = request.slot();
    SlotCare care = slots.checked(slot).care(slot);
    return readingAll(
        bytes(slot), "A drill would copy it all.", () -> Drill.run(care, slot, damage, source));
  }

  private long bytes(String slot) {
    return slots.path(slot).resolve("world.db").toFile().length();
  }

  private <T> T readingAll(long bytes, String advice, Work<T> work) throws IOException {
    if (bytes > MAX_BYTES) {
      throw new HttpError(422, "The lab reads a whole world only up to 256 MiB. " + advice);
    }
    if (!turn.tryAcquire()) {
      throw new HttpError(429, "A check or a drill is under way; try again when it has ended");
    }
    try {
      return work.run();
    } finally {
      turn.release();
    }
  }
}
