package dev.worldstore.cli.transfer;

import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = {
      "Write a world as one JSON file, which 'import' reads back.",
      "FILE is replaced, and only once the new one is whole."
    })
public final class ExportCommand extends ReportCommand {
  @Parameters(index = "1", paramLabel = "FILE", description = "The JSON file to write.")
  Path file;

  @Override
  protected void run(Terminal terminal) throws IOException {
    if (file.toString().equals("-")) {
      throw wrongUsage("FILE must be a file; the export does not go to standard output");
    }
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
