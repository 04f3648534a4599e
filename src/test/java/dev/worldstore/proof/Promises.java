package dev.worldstore.proof;

/**
 * What a game had been told when it was stopped, from the lines that it wrote as it went.
 *
 * <p>{@code act A} and {@code done} enclose an act. {@code durable S R}: step S, revision R, was
 * reported durable. {@code restoring R}: the world may go back to R. {@code damaged} and {@code
 * sound} enclose the time in which a repair is in order. {@code littering}: changes other than the
 * script's may follow. {@code side X}: the second world is {@code present}, {@code absent} or
 * {@code either}; {@code old X}: so is the copy to migrate. {@code copy S R}: step S, revision R,
 * was saved to the slot of the copy.
 */
final class Promises {
  Act act;
  boolean created;
  long step;
  long revision;
  long restoring = -1;
  boolean damaged;
  boolean compacted;
  boolean littered;
  String side = "absent";

  /** The notes that hold for the copy that is being migrated, if it must exist. */
  String old;

  /** What holds for the slot that the game saves over, once that must exist. */
  Promises copy;

  static Promises of(String lines) {
    Promises promises = new Promises();
    lines.lines().forEach(promises::note);
    return promises;
  }

  void note(String line) {
    String[] words = line.strip().split(" ", -1);
    switch (words[0]) {
      case "act" -> {
        act = Act.valueOf(words[1]);
        compacted |= act == Act.COMPACT;
      }
      case "done" -> act = null;
      case "durable" -> {
        created = true;
        step = Long.parseLong(words[1]);
        revision = Long.parseLong(words[2]);
        restoring = -1;
      }
      case "restoring" -> restoring = Long.parseLong(words[1]);
      case "littering" -> littered = true;
      case "damaged" -> damaged = true;
      case "sound" -> damaged = false;
      case "old" -> old = words[1].equals("present") ? "durable " + step + " " + revision : null;
      case "copy" -> copy = of("durable " + words[1] + " " + words[2]);
      case "side" -> side = words[1];
      default -> throw new IllegalArgumentException(line);
    }
  }

  String moment() {
    return act == null ? "between acts" : act.name();
  }
}
