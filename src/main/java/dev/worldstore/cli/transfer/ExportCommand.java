package dev.worldstore.cli.transfer;

import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.importer.AnvilExporter;
import dev.worldstore.importer.ExportReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = {
      "Write a world as one JSON file, which 'import' reads back, or as a Minecraft world.",
      "A JSON file is replaced once the new one is whole. A folder must be new or empty."
    })
public final class ExportCommand extends ReportCommand {
  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "The JSON file, or the Minecraft world's folder, to write.")
  Path file;

  enum Format {
    JSON,
    ANVIL
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "json (the default), or anvil for Minecraft Java Edition.")
  Format format = Format.JSON;

  @Option(
      names = "--strict",
      description = "With anvil, fail rather than leave out land or what Minecraft cannot hold.")
  boolean strict;

  @Override
  protected void run(Terminal terminal) throws IOException {
    if (file.toString().equals("-")) {
      throw wrongUsage("FILE must be a file; the export does not go to standard output");
    }
    if (format == Format.ANVIL) {
      exportAnvil(terminal);
    } else {
      exportJson(terminal);
    }
  }

  private void exportAnvil(Terminal terminal) throws IOException {
    ExportReport result;
    try (Progress progress = terminal.progress("Exporting", Progress.UNKNOWN)) {
      result =
          AnvilExporter.run(
              world().saves(),
              world().slot(),
              file,
              WorldAddress.options(terminal),
              new ProgressListener(terminal, progress, strict));
    }
    report
        .add("folder", file.toString())
        .add("revision", result.revision())
        .add("exported", result.exported())
        .add("left_out", result.leftOut())
        .add("notes", result.notes())
        .add("problems", result.problems())
        .print(terminal);
  }

  private void exportJson(Terminal terminal) throws IOException {
    WorldInfo written;
    try (World opened = world().openReadOnly(terminal);
        Progress unused = terminal.progress("Exporting", Progress.UNKNOWN)) {
      written = opened.exportJson(file);
    }
    report
        .add("file", file.toString())
        .add("bytes", Files.size(file))
        .add("revision", written.revision())
        .add("content_hash", written.contentHash())
        .add("edits", written.edits())
        .add("stored_chunks", written.storedChunks())
        .add("records", written.records())
        .add("operations", written.operations())
        .print(terminal);
  }
}
