package dev.worldstore.bench.frame;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new folder, deleted with all in it on closing. */
public record Scratch(Path path) implements AutoCloseable {
  public static Scratch in(Path parent) throws IOException {
    return new Scratch(Files.createTempDirectory(Files.createDirectories(parent), "scratch"));
  }

  /** Returns a copy of a folder, beside it. */
  public static Scratch copyOf(Path folder) throws IOException {
    Scratch copy = in(folder.getParent());
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.path.resolve(folder.relativize(file)));
      }
    }
    return copy;
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
