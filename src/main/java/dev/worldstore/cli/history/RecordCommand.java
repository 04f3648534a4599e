package dev.worldstore.cli.history;

import dev.worldstore.History;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.command.AnyText;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    description = {
      "Print a record, as it is or as it was; or put an earlier version back.",
      "Players have versions, and so has each type that the game declares with stacks or versions."
    })
public final class RecordCommand extends ReportCommand {
  @Parameters(index = "1", paramLabel = "TYPE", description = "The record's type, such as player.")
  String type = "";

  @Parameters(
      index = "2",
      paramLabel = "ID",
      description = "Its id; @D:X,Y,Z if it is attached to a block.")
  String id = "";

  @Option(names = "--revision", paramLabel = "N", description = "As it was at this revision.")
  @Nullable Long revision;

  @Option(
      names = "--time",
      paramLabel = "T",
      description = "As it was at this time, " + Times.HELP + ".")
  @Nullable Instant time;

  @Option(names = "--versions", description = "List the versions that are kept.")
  boolean versions;

  @Option(names = "--restore", description = "Put that version back, as a new change.")
  boolean restore;

  @Option(
      names = "--dry-run",
      description = "With --restore, only show the difference; works beside a running game.")
  boolean dryRun;

  @Option(
      names = "--as",
      preprocessor = AnyText.class,
      paramLabel = "ACTOR",
      description = "The actor of the restoring change (default: restore).")
  String actor = "restore";

  @Override
  protected void run(Terminal terminal) throws IOException {
    boolean past = revision != null || time != null;
    if (revision != null && time != null) {
      throw wrongUsage("Give --revision or --time, not both");
    } else if (restore && !past) {
      throw wrongUsage("--restore needs --revision or --time");
    } else if (dryRun && !restore) {
      throw wrongUsage("--dry-run goes with --restore");
    } else if (versions && past) {
      throw wrongUsage("--versions lists them all, so it takes no --revision or --time");
    }
    RecordKey key = new RecordKey(type, id);
    report.add("type", type).add("id", id);
    try (World opened =
        restore && !dryRun ? world().open(terminal) : world().openReadOnly(terminal)) {
      RecordHistory records = opened.history().records();
      if (versions) {
        listVersions(terminal, records, key);
        if (!opened.history().covers(History.Filter.all())) {
          HistoryFilter.noteIncomplete(terminal, opened.history());
        }
        return;
      }
      long at =
          time != null
              ? opened.history().revisionAt(time)
              : Objects.requireNonNullElse(revision, opened.revision());
      RawRecord record =
          (past ? records.read(key, at) : records.read(key))
              .orElseThrow(
                  () ->
                      new WorldStoreException.NotFound(
                          past
                              ? "There was no record " + key + " at revision " + at
                              : "There is no record " + key));
      report.add("revision", at);
      if (restore) {
        restore(terminal, opened, record, at);
      } else {
        String text = record.json() != null ? record.json() : RecordDifference.base64(record);
        report
            .add("version", record.version())
            .add("value", RecordDifference.value(record))
            .print(terminal, text);
      }
    }
  }

  private void listVersions(Terminal terminal, RecordHistory records, RecordKey key) {
    List<RecordHistory.Version> kept = records.versions(key).toList();
    if (kept.isEmpty() && records.read(key).isEmpty()) {
      throw new WorldStoreException.NotFound(
          "There is no record " + key + ", and no version of it");
    } else if (kept.isEmpty()) {
      terminal.note("worldstore: history has no version of " + key);
    }
    report
        .add(
            "versions",
            kept,
            each ->
                Map.of(
                    "revision",
                    each.revision(),
                    "time",
                    each.time().toString(),
                    "actor",
                    each.actor(),
                    "removed",
                    each.record() == null),
            each ->
                each.revision()
                    + "  "
                    + each.time()
                    + "  "
                    + each.actor()
                    + (each.record() == null ? "  (removed)" : ""))
        .print(terminal);
  }

  private void restore(Terminal terminal, World opened, RawRecord version, long at)
      throws IOException {
    RecordKey key = version.key();
    List<String> differences =
        RecordDifference.between(opened.history().records().read(key).orElse(null), version);
    Long committed =
        dryRun || differences.isEmpty() ? null : opened.history().records().restore(key, at, actor);
    String what = key + " as it was at revision " + at;
    report
        .add("dry_run", dryRun)
        .add("differences", differences)
        .add("new_revision", committed)
        .print(
            terminal,
            differences.isEmpty()
                ? "The world already has " + what + ". Nothing was written."
                : dryRun
                    ? "Would restore " + what + ". Nothing was written."
                    : "Restored " + what + ", in revision " + committed + ".");
    if (!report.json) {
      differences.forEach(line -> terminal.println("  " + line));
    }
  }
}
