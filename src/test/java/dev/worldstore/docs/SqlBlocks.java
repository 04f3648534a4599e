package dev.worldstore.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The queries that a page of the docs shows. */
final class SqlBlocks {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```sql$(.*?)^```");

  private SqlBlocks() {}

  static List<String> of(String page) throws IOException {
    String text = Files.readString(Path.of(page));
    return BLOCK.matcher(text).results().map(block -> block.group(1).strip()).toList();
  }
}
