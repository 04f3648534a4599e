package dev.worldstore.lab;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * A world's backups, its full check, and the drill. The last two read the whole file at one
 * revision, which holds back a running game's log, so they take small worlds and one at a time.
 */
final class Health {
  private static final long MAX_BYTES = 256 << 20;
  private static final int MAX_PROBLEMS = 100;

  record Backup(
      String name,
      Instant time,
      long revision,
      long bytes,
      String reason,
      String label,
      boolean onTimeline) {}

  /** A world's backups, and the command that takes a new one. */
  record Backups(List<Backup> backups, String command) {}

  /** The result of a check, and the command that would repair the world. */
  record Check(boolean sound, String summary, List<String> problems, String command) {}

  private interface Work<T> {
    T run(SlotCare care) throws IOException;
  }

  private final SavesFolder slots;
  private final Semaphore turn = new Semaphore(1);

  Health(SavesFolder slots) {
    this.slots = slots;
  }

  Backups backups(String slot) {
    List<Backup> backups =
        slots.checked(slot).care(slot).backups().stream()
            .map(
                b ->
                    new Backup(
                        b.name(),
                        b.time(),
                        b.revision(),
                        b.bytes(),
                        b.reason(),
                        b.label().orElse(""),
                        b.isOnTimeline()))
            .toList();
    return new Backups(backups, command("backup", slot));
  }

  Check verify(String slot) throws IOException {
    Care.Report report = readingAll(slot, "'worldstore verify' checks any.", SlotCare::verify);
    List<String> problems =
        report.problems().stream().limit(MAX_PROBLEMS).map(Care.Problem::message).toList();
    return new Check(report.isSound(), report.summary(), problems, command("repair", slot));
  }

  Drill.Outcome drill(Request request) throws IOException {
    Damage damage = request.choice("damage", Damage.class);
    Drill.Source source = request.choice("source", Drill.Source.class);
    String slot = request.slot();
    return readingAll(
        slot, "A drill would copy it all.", care -> Drill.run(care, slot, damage, source));
  }

  private <T> T readingAll(String slot, String advice, Work<T> work) throws IOException {
    Saves saves = slots.checked(slot);
    if (slots.path(slot).resolve("world.db").toFile().length() > MAX_BYTES) {
      throw new HttpError(422, "The lab reads a whole world only up to 256 MiB. " + advice);
    }
    if (!turn.tryAcquire()) {
      throw new HttpError(429, "A check or a drill is under way; try again when it has ended");
    }
    try {
      return work.run(saves.care(slot));
    } finally {
      turn.release();
    }
  }

  private String command(String name, String slot) {
    return "worldstore " + name + " " + Text.shellWord(slots.path(slot).toString());
  }
}
