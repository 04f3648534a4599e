package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.cli.command.ReportCommand;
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

  @Override
  protected void run(Terminal terminal) {
    if (Stream.of(backup, revision, time).filter(Objects::nonNull).count() > 1) {
      throw wrongUsage("Give only one of --backup, --revision and --time");
    }
    SlotCare care = world().care();
    SlotCare.Result result;
    if (revision != null) {
      result = care.restore(revision.longValue());
    } else if (time != null) {
      result = care.restore(time);
    } else {
      // A shell completes the name with its folder in front.
      result =
          care.restore(
              backup == null ? newest(care) : String.valueOf(Path.of(backup).getFileName()));
    }
    report
        .add("revision", result.revision())
        .add("set_aside", result.setAside().map(Path::toString).orElse(null))
        .add("summary", result.summary())
        .print(terminal, result.summary());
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
