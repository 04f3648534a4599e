package dev.worldstore.fuzz;

import dev.worldstore.cli.blocks.CsvDecoder;
import dev.worldstore.importer.PyriteDecoder;
import dev.worldstore.importer.RegionDecoder;
import dev.worldstore.internal.folder.backup.BackupDecoder;
import dev.worldstore.internal.replica.FrameDecoders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every decoder by name, and Jazzer's way in. {@code bin/prove fuzz} runs it. */
public final class Fuzzer {
  interface Factory {
    Decoder in(Path scratch) throws IOException;
  }

  static final Map<String, Factory> DECODERS =
      new TreeMap<>(
          Map.ofEntries(
              Map.<String, Factory>entry("edit-runs", RowDecoders::editRuns),
              Map.<String, Factory>entry("voxel-blocks", scratch -> RowDecoders.voxelBlocks()),
              Map.<String, Factory>entry("voxel-layers", scratch -> RowDecoders.voxelLayers()),
              Map.<String, Factory>entry("stored-chunks", RowDecoders::storedChunks),
              Map.<String, Factory>entry("compression", scratch -> RowDecoders.compression()),
              Map.<String, Factory>entry("journal-changes", RowDecoders::journalChanges),
              Map.<String, Factory>entry("journal-edits", RowDecoders::journalEdits),
              Map.<String, Factory>entry("journal-effects", RowDecoders::journalEffects),
              Map.<String, Factory>entry("replica-frames", FrameDecoders::new),
              Map.<String, Factory>entry("json-import", JsonDecoder::new),
              Map.<String, Factory>entry("backup-headers", BackupDecoder::new),
              Map.<String, Factory>entry("pyrite", PyriteDecoder::new),
              Map.<String, Factory>entry("csv", scratch -> new CsvDecoder()),
              Map.<String, Factory>entry(
                  "region-files", scratch -> new RegionDecoder(scratch, true)),
              Map.<String, Factory>entry(
                  "region-chunks", scratch -> new RegionDecoder(scratch, false))));

  private static Decoder decoder;

  private Fuzzer() {}

  /** Lists the decoders. */
  public static void main(String[] args) {
    DECODERS.keySet().forEach(System.out::println);
  }

  /** Takes NAME SCRATCH CORPUS, and puts the decoder's seeds in the corpus. */
  public static void fuzzerInitialize(String[] args) throws IOException {
    decoder = DECODERS.get(args[0]).in(Files.createDirectories(Path.of(args[1])));
    List<byte[]> seeds = decoder.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(args[2], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    decoder.accepts(input);
  }
}
