package dev.worldstore.cli.blocks;

import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import dev.worldstore.cli.slots.CreateCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = {
      "Write the edits of a CSV file into a world.",
      "The columns are x, y, z, block and optionally actor, time, dimension. The whole file is"
          + " checked first: one bad row, and nothing is written. Neighbouring rows with one actor"
          + " and time are one change. A world that does not exist is created."
    })
public final class ApplyCommand extends ReportCommand {
  private static final WorldSpec NEW_WORLD =
      WorldSpec.of(Seed.of(0), CreateCommand.NO_GENERATOR, 1);

  @Parameters(index = "1", paramLabel = "FILE", description = "The CSV file; - is standard input.")
  String file;

  @Mixin EditFile editFile;

  @Option(names = "--dry-run", description = "Only check the file.")
  boolean dryRun;

  @Override
  protected void run(Terminal terminal) throws IOException {
    editFile.checkOptions(this);
    WorldAddress address = world();
    boolean existed = address.exists();
    try (EditSpool edits = new EditSpool()) {
      editFile.check(terminal, file, edits);
      report.add("dry_run", dryRun).add("new_world", !existed);
      report.add("rows", edits.rows());
      if (dryRun) {
        report.add("changes", null).add("revision", null);
        report.print(
            terminal, "Checked " + Text.count(edits.rows(), "row") + "; nothing was written.");
        return;
      }
      long changes;
      long revision;
      try (Progress progress = terminal.progress("Applying", edits.rows());
          World opened = existed ? address.open(terminal) : address.create(NEW_WORLD, terminal)) {
        changes = edits.commitTo(opened, progress);
        revision = opened.revision();
      }
      report.add("changes", changes).add("revision", revision);
      report.print(
          terminal,
          "Applied %s as %s to %s%s, now at revision %s."
              .formatted(
                  Text.count(edits.rows(), "row"),
                  Text.count(changes, "change"),
                  existed ? "" : "the new world ",
                  address,
                  revision));
    }
  }
}
