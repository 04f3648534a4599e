package dev.worldstore.cli.care;

import dev.worldstore.SlotCare;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = {
      "Rebuild a damaged world from a backup and the journal, and say what was lost.",
      "The damaged files are set aside, never deleted."
    })
public final class RepairCommand extends ReportCommand {
  private static final String SUFFIX = "-salvaged";

  @Option(
      names = "--salvage",
      description = "Leave the world as it is, and save what is readable as a new one beside it.")
  boolean salvage;

  @Option(
      names = "--into",
      paramLabel = "SLOT",
      description = "The new world's slot; by default the old one's with " + SUFFIX + " added.")
  @Nullable String into;

  @Override
  protected void run(Terminal terminal) {
    if (into != null && !salvage) {
      throw wrongUsage("--into needs --salvage");
    }
    String slot = world().slot();
    String newSlot = into != null ? into : slot + SUFFIX;
    SlotCare care = world().care();
    SlotCare.Result result = salvage ? care.salvage(newSlot) : care.repair();
    report
        .add("repaired", !salvage && result.damage().isPresent())
        .add("salvaged_into", salvage ? newSlot : null)
        .add("revision", result.revision())
        .add("lossless", result.isLossless())
        .add("lost_revisions", result.lostRevisions())
        .add("set_aside", result.setAside().map(Path::toString).orElse(null))
        .add("summary", result.summary());
    DamageReport.add(report, result.damage());
    report.print(
        terminal, (salvage ? "The new world is in slot " + newSlot + ". " : "") + result.summary());
  }
}
