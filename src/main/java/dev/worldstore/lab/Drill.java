package dev.worldstore.lab;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a world to a temporary folder, damages the copy, repairs it, and compares. */
final class Drill {
  /** What the copy has to recover from. */
  enum Source {
    OWN,
    FRESH
  }

  /** What a world holds. History starts after a revision. */
  record State(
      long revision,
      String contentHash,
      long edits,
      long storedChunks,
      long records,
      long operations,
      long historyAfter) {}

  record Step(String title, String text, long millis) {}

  /**
   * How it went.
   *
   * @param verdict harmless, recovered, historyLost, partial or lost
   * @param after null if nothing came back
   */
  record Outcome(String verdict, List<Step> steps, State before, @Nullable State after) {}

  private final Path folder;
  private final String slot;
  private final Saves saves;
  private final SlotCare copy;
  private final List<Step> steps = new ArrayList<>();
  private long stepStart = System.nanoTime();

  private Drill(Path folder, String slot) {
    this.folder = folder;
    this.slot = slot;
    saves = Saves.in(folder);
    copy = saves.care(slot);
  }

  static Outcome run(SlotCare real, String slot, DrillDamage damage, Source source)
      throws IOException {
    Path folder = Files.createTempDirectory("worldstore-drill-");
    try {
      Drill drill = new Drill(folder, slot);
      real.copyTo(folder);
      return drill.run(damage, source);
    } finally {
      Folders.deleteTree(folder);
    }
  }

  private Outcome run(DrillDamage damage, Source source) throws IOException {
    State before = state(slot);
    List<Care.Backup> backups = copy.backups();
    step(
        "Copy",
        "Copied revision "
            + before.revision()
            + (backups.isEmpty()
                ? ". The world has no backup."
                : ", and its backups. The newest holds revision "
                    + backups.get(0).revision()
                    + "."));
    if (source == Source.FRESH) {
      step("Back up", "Took a backup of the copy at revision " + copy.backup().revision() + ".");
    }
    step("Damage", damage.inflictOn(folder.resolve(slot).resolve("world.db")));
    boolean harmless = isSound("Detect");
    if (!harmless && !repair()) {
      return new Outcome("lost", steps, before, salvage());
    }
    if (!harmless && !isSound("Verify")) {
      return new Outcome("lost", steps, before, null);
    }
    State after = state(slot);
    return new Outcome(verdict(before, after, harmless), steps, before, after);
  }

  private static String verdict(State before, State after, boolean harmless) {
    if (after.revision != before.revision || !after.contentHash.equals(before.contentHash)) {
      return "partial";
    }
    if (after.historyAfter > before.historyAfter) {
      return "historyLost";
    }
    return harmless ? "harmless" : "recovered";
  }

  private boolean isSound(String title) {
    try {
      Care.Report report = copy.verify();
      step(title, report.summary());
      return report.isSound();
    } catch (WorldStoreException.UnsupportedFormat e) {
      step(title, String.valueOf(e.getMessage()));
      return false;
    }
  }

  private boolean repair() {
    try {
      step("Repair", copy.repair().summary());
      return true;
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      step("Repair", String.valueOf(e.getMessage()));
      return false;
    }
  }

  private @Nullable State salvage() {
    String salvaged = saves.freeSlot("salvaged");
    try {
      step("Salvage", copy.salvage(salvaged).summary());
      return state(salvaged);
    } catch (WorldStoreException.Damaged | WorldStoreException.UnsupportedFormat e) {
      step("Salvage", String.valueOf(e.getMessage()));
      return null;
    }
  }

  private State state(String of) {
    try (World world = saves.openReadOnly(of)) {
      WorldInfo info = world.info();
      return new State(
          info.revision(),
          info.contentHash(),
          info.edits(),
          info.storedChunks(),
          info.records(),
          info.operations(),
          world.history().kept().oldestRevision());
    }
  }

  private void step(String title, String text) {
    long now = System.nanoTime();
    // The temporary folder is deleted before the text is shown, so its name is left out.
    String plain =
        text.replace(folder + File.separator, "").replaceFirst(" The replaced files .*", "");
    steps.add(new Step(title, plain, (now - stepStart) / 1_000_000));
    stepStart = now;
  }
}
