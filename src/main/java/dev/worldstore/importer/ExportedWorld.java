package dev.worldstore.importer;

import dev.worldstore.Saves;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The store's own JSON export as a source. The library reads it; this adds progress and a report.
 */
final class ExportedWorld {

  private static final Pattern START =
      Pattern.compile("[\\x00\\s\\xef\\xbb\\xbf\\xfe\\xff]*(\\{|/\\x00*[/*])");

  private ExportedWorld() {}

  /** A pipe cannot be sniffed, and no other format can come through one. */
  static boolean isOne(Path source) throws IOException {
    if (!Files.isRegularFile(source)) {
      return Files.exists(source) && !Files.isDirectory(source);
    }
    return SourceFiles.hasExtension(source, ".json")
        || (!SourceFiles.hasExtension(source, ".mca")
            && START.matcher(SourceFiles.start(source)).lookingAt());
  }

  static ImportReport run(Path source, Saves saves, String slot, WorldOptions options, Tally tally)
      throws IOException {
    long total = Files.size(source);
    WorldInfo world;
    try (InputStream in =
        new FilterInputStream(Files.newInputStream(source)) {
          private long done;

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            done += Math.max(0, count);
            tally.progress(Math.min(done, total), total);
            return count;
          }
        }) {
      world = saves.importJson(slot, in, options);
    }
    tally.imported("edits", world.edits());
    tally.imported(Tally.CHUNKS, world.storedChunks());
    tally.imported("records", world.records());
    tally.imported("operations", world.operations());
    return tally.report("json", world.spec().seed());
  }
}
