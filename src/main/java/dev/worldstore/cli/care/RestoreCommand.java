package dev.worldstore.cli.care;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Terminal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "restore",
    description = {
      "Return a closed world to a backup, a revision or a time; by default to its newest backup.",
      "What it replaces is set aside, never deleted."
    })
public final class RestoreCommand extends ReportCommand {
  @Option(
      names = "--backup",
      paramLabel = "NAME",
      description = "One of the backups that 'backup --list' shows.")
  @Nullable String backup;

  @Option(names = "--revision", paramLabel = "N", description = "A revision.")
  @Nullable Long revision;

  @Option(names = "--time", paramLabel = "T", description = "A time, " + Times.HELP + ".")
  @Nullable Instant time;

  @Option(
      names = "--from",
      paramLabel = "ARCHIVE",
      description =
          "An archive's URI or folder; by default to its newest revision. WORLD need not exist.")
  @Nullable String from;

  @Override
  protected void run(Terminal terminal) {
    if (Stream.of(backup, revision, time).filter(Objects::nonNull).count() > 1) {
      throw wrongUsage("Give only one of --backup, --revision and --time");
    }
    if (from != null && backup != null) {
      throw wrongUsage("With --from, give a backup's revision in place of --backup");
    }
    SlotCare.Result result =
        from == null ? fromSlot(world().care()) : fromArchive(WorldAddress.archive(from));
    report
        .add("revision", result.revision())
        .add("lost_revisions", result.lostRevisions())
        .add("set_aside", result.setAside().map(Path::toString).orElse(null))
        .add("summary", result.summary())
        .print(terminal, result.summary());
  }

  private SlotCare.Result fromSlot(SlotCare care) {
    if (revision != null) {
      return care.restore(revision.longValue());
    }
    if (time != null) {
      return care.restore(time);
    }
    // A shell completes the name with its folder in front.
    return care.restore(
        backup == null ? newest(care) : String.valueOf(Path.of(backup).getFileName()));
  }

  private SlotCare.Result fromArchive(Archive archive) {
    Path slot = WorldAddress.folder(worldName);
    if (revision != null) {
      return archive.restore(slot, revision.longValue());
    }
    return time == null ? archive.restore(slot) : archive.restore(slot, time);
  }

  private static String newest(SlotCare care) {
    return care.backups().stream()
        .filter(Care.Backup::isOnTimeline)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInput(
                    "The world has no backup of this timeline; give --backup, --revision or --time"))
        .name();
  }
}
