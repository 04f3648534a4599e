package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.command.WorldCommand;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = "Take a verified backup, also while a game runs; or list the backups.")
public final class BackupCommand extends WorldCommand {
  private static final List<String> COLUMNS =
      List.of("name", "time", "revision", "bytes", "reason", "on_timeline", "label");

  @Option(
      names = "--list",
      description = "List the backups, newest first, and take none. WORLD may be an archive's URI.")
  boolean list;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Label the backup, so that rotation never deletes it.")
  String label = "";

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) {
    if (list && !label.isEmpty()) {
      throw wrongUsage("--list takes no backup, so it takes no --label");
    }
    if (list && WorldAddress.isArchive(worldName)) {
      print(terminal, WorldAddress.archive(worldName).backups());
      return;
    }
    SlotCare care = world().care();
    if (list) {
      print(terminal, care.backups());
      return;
    }
    Care.Backup taken = care.backup(label);
    TableFormat.Format chosen = format.or(TableFormat.Format.TABLE);
    if (chosen == TableFormat.Format.CSV) {
      print(terminal, List.of(taken));
      return;
    }
    Report report = new Report();
    report.json = chosen == TableFormat.Format.JSON;
    report.add("world", world().name());
    List<@Nullable Object> values = values(taken);
    for (int i = 0; i < COLUMNS.size(); i++) {
      report.add(COLUMNS.get(i), values.get(i));
    }
    report.print(
        terminal,
        "Backed up revision %s as %s (%s)."
            .formatted(taken.revision(), taken.name(), Text.size(taken.bytes())));
  }

  private void print(Terminal terminal, List<Care.Backup> backups) {
    Table table = format.start(terminal, COLUMNS);
    backups.forEach(backup -> table.row(values(backup)));
    table.finish();
  }

  private static List<@Nullable Object> values(Care.Backup backup) {
    return Arrays.asList(
        backup.name(),
        backup.time(),
        backup.revision(),
        backup.bytes(),
        backup.reason(),
        backup.isOnTimeline(),
        backup.label().orElse(null));
  }
}
