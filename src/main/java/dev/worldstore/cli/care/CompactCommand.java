package dev.worldstore.cli.care;

import dev.worldstore.Box;
import dev.worldstore.Compaction;
import dev.worldstore.World;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compact",
    description = {
      "Give a world's unused space back to the disk, and drop chunks on request.",
      "It needs no room for a second copy. A running game does this through the API."
    })
public final class CompactCommand extends ReportCommand {
  @Option(
      names = "--drop-outside",
      paramLabel = "X1,Y1,Z1,X2,Y2,Z2",
      description = "Drop the chunks that lie wholly outside this box. Repeat it to keep several.")
  List<Box> keep = new ArrayList<>();

  @Option(names = "--dimension", paramLabel = "D", description = Dimension.HELP)
  Dimension dimension = Dimension.DEFAULT;

  @Option(
      names = "--drop-generated",
      description = "Drop the stored chunks, in every dimension, that are still as generated.")
  boolean dropGenerated;

  @Option(
      names = "--dense",
      description = "Encode the stored chunks in fewer bytes, which are slower to load.")
  boolean dense;

  @Option(names = "--dry-run", description = "Say what would go, and change nothing.")
  boolean dryRun;

  @Override
  protected void run(Terminal terminal) {
    if (keep.isEmpty()
        && commandSpec.commandLine().getParseResult().hasMatchedOption("--dimension")) {
      throw wrongUsage("--dimension says where the box of --drop-outside lies, and needs one");
    }
    Compaction.Result result;
    try (World opened = dryRun ? world().openReadOnly(terminal) : world().open(terminal);
        Progress unused = terminal.progress("Compacting", Progress.UNKNOWN)) {
      Compaction compaction = opened.care().compaction();
      for (Box box : keep) {
        compaction = compaction.dropOutside(box.inDimension(dimension.id()));
      }
      compaction = dropGenerated ? compaction.dropGenerated() : compaction;
      compaction = dense ? compaction.dense() : compaction;
      result = dryRun ? compaction.preview() : compaction.run();
    }
    report
        .add("dry_run", dryRun)
        .add("dropped_chunks", result.droppedChunks())
        .add("dropped_edits", result.droppedEdits())
        .add("bytes_before", result.bytesBefore())
        .add("bytes_after", result.bytesAfter());
    report.print(terminal, sentence(result));
  }

  private String sentence(Compaction.Result result) {
    String chunks =
        Text.count(result.droppedChunks(), "chunk")
            + " with "
            + Text.count(result.droppedEdits(), "edit")
            + ". ";
    String dropped =
        keep.isEmpty() && !dropGenerated ? "" : (dryRun ? "Would drop " : "Dropped ") + chunks;
    return dropped
        + (dryRun ? "The world would go from " : "The world went from ")
        + Text.size(result.bytesBefore())
        + (dryRun ? " to about " : " to ")
        + Text.size(result.bytesAfter())
        + (dryRun ? ". Nothing was changed." : ".");
  }
}
