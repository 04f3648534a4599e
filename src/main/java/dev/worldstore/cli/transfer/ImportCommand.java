package dev.worldstore.cli.transfer;

import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.importer.ImportReport;
import dev.worldstore.importer.Importer;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Make a new world from a JSON export, or a Pyrite or Minecraft save.")
public final class ImportCommand extends ReportCommand {
  @Parameters(
      index = "1",
      paramLabel = "SOURCE",
      description =
          "A JSON export; a Pyrite .db; a Minecraft world or server as a folder or a zip; a region"
              + " folder or .mca file; a Polar world; or a Sponge schematic.")
  Path source;

  @Option(
      names = "--strict",
      description = "Fail rather than leave out what is damaged or too old.")
  boolean strict;

  @Override
  protected void run(Terminal terminal) throws IOException {
    ImportReport result;
    try (Progress progress = terminal.progress("Importing", Progress.UNKNOWN)) {
      result =
          Importer.run(
              source,
              world().saves(),
              world().slot(),
              WorldAddress.options(terminal),
              new ProgressListener(terminal, progress, strict));
    }
    report
        .add("format", result.format())
        .add("seed", result.seed().text())
        .add("dimensions", result.dimensions())
        .add("imported", result.imported())
        .add("left_out", result.leftOut())
        .add("not_read", result.notRead())
        .add("notes", result.notes())
        .add("problems", result.problems())
        .print(terminal);
  }
}
