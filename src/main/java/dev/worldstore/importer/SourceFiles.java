package dev.worldstore.importer;

import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks into a source's folders and files. */
final class SourceFiles {
  private static final int SNIFFED_BYTES = 4096;

  private SourceFiles() {}

  /** A folder's entries in order of name, or none if it is no folder. */
  static List<Path> list(Path folder) throws IOException {
    return Files.isDirectory(folder) ? Folders.children(folder) : List.of();
  }

  /** The last name in a path; empty for a root or for null. */
  static String name(@Nullable Path path) {
    return path == null ? "" : Objects.toString(path.getFileName(), "");
  }

  static boolean hasExtension(Path file, String extension) {
    return name(file).toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** A path from a folder down, with slashes on every system. */
  static String slashed(Path base, Path path) {
    return base.relativize(path).toString().replace(base.getFileSystem().getSeparator(), "/");
  }

  /** Resolves a path that a stranger may have written, and refuses one that leaves the folder. */
  static Path inside(Path folder, String slashed) throws Unreadable {
    Path root = folder.toAbsolutePath().normalize();
    Path path;
    try {
      path = root.resolve(slashed).normalize();
    } catch (InvalidPathException e) {
      // This system cannot spell the name, as with "§6Map" under the C locale or "a?" on Windows.
      String encoded = URLEncoder.encode(slashed, StandardCharsets.UTF_8);
      path = root.resolve(encoded.replace("%2F", "/").replace("*", "%2A")).normalize();
    }
    if (!path.startsWith(root) || path.equals(root)) {
      throw new Unreadable("the path '" + slashed + "' leads out of its folder");
    }
    return path;
  }

  static Path createParents(Path file) throws IOException {
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    return file;
  }

  /** A file's first bytes, one character each. */
  static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
    }
  }
}
