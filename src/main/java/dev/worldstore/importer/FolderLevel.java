package dev.worldstore.importer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The folders at one depth of a search for something to import. */
record FolderLevel(List<Path> folders, int depth) {
  private static final int MAX_DEPTH = 4;
  private static final int MAX_FOLDERS = 10_000;

  static FolderLevel top(Path folder) {
    return new FolderLevel(List.of(folder), 0);
  }

  /** Returns the next level, or null where the search ends. */
  @Nullable FolderLevel below() throws IOException {
    if (depth == MAX_DEPTH) {
      return null;
    }
    List<Path> next = new ArrayList<>();
    for (Path folder : folders) {
      entries(folder).stream().filter(Files::isDirectory).forEach(next::add);
    }
    return next.size() > MAX_FOLDERS ? null : new FolderLevel(next, depth + 1);
  }

  /** A folder's entries, without the hidden ones that file managers leave everywhere. */
  static List<Path> entries(Path folder) throws IOException {
    List<Path> all = Files.isReadable(folder) ? SourceFiles.list(folder) : List.of();
    return all.stream()
        .filter(entry -> !SourceFiles.name(entry).startsWith("."))
        .filter(entry -> !SourceFiles.name(entry).equals("__MACOSX"))
        .toList();
  }
}
