package dev.worldstore.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The damage that the lab has met in worlds that still open. A repair or a restore replaces a
 * world's file, so a finding lasts as long as the file that it was made in.
 */
final class KnownDamage {
  private record Finding(Object file, String problem) {}

  private final Map<Path, Finding> findings = new ConcurrentHashMap<>();

  /** The first finding stays, so that the page does not flicker between two. */
  void note(Path slot, String problem) {
    if (of(slot).isEmpty()) {
      findings.put(slot, new Finding(identity(slot), problem));
    }
  }

  void clear(Path slot) {
    findings.remove(slot);
  }

  /** Returns the problem, or an empty text. */
  String of(Path slot) {
    Finding finding = findings.get(slot);
    return finding != null && finding.file.equals(identity(slot)) ? finding.problem : "";
  }

  private static Object identity(Path slot) {
    try {
      BasicFileAttributes file =
          Files.readAttributes(slot.resolve("world.db"), BasicFileAttributes.class);
      return Objects.requireNonNullElse(file.fileKey(), file.creationTime());
    } catch (IOException gone) {
      return new Object();
    }
  }
}
