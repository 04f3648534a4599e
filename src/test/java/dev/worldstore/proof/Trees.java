package dev.worldstore.proof;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole folders. */
final class Trees {
  private Trees() {}

  /** Returns all that a folder holds, as paths relative to it, parents first. */
  static List<Path> list(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.map(folder::relativize).sorted().toList();
    }
  }

  /** Makes {@code to} a copy of {@code from}, whatever it held. */
  static void replace(Path from, Path to) throws IOException {
    delete(to);
    for (Path path : list(from)) {
      Files.copy(from.resolve(path), to.resolve(path));
    }
  }

  static void delete(Path folder) throws IOException {
    for (Path path : list(folder).stream().sorted(Comparator.reverseOrder()).toList()) {
      Files.delete(folder.resolve(path));
    }
  }
}
