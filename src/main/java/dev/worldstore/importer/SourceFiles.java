package dev.worldstore.importer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into a source's folders and files. */
final class SourceFiles {
  private static final int SNIFFED_BYTES = 4096;

  private SourceFiles() {}

  /** A folder's entries in order of name, or none if it is no folder. */
  static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  /** The last name in a path; empty for a root or for null. */
  static String name(@Nullable Path path) {
    return path == null ? "" : Objects.toString(path.getFileName(), "");
  }

  static boolean hasExtension(Path file, String extension) {
    return name(file).toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** A file's first bytes, one character each. */
  static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
    }
  }
}
