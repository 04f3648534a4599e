package dev.worldstore.cli.slots;

import dev.worldstore.SavePoints;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.command.WorldCommand;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "points", description = "List the save points; or save, return to or delete one.")
public final class PointsCommand extends WorldCommand {
  @Option(
      names = "--save",
      paramLabel = "NAME",
      description = "Save a point, replacing any of that name.")
  @Nullable String save;

  @Option(
      names = "--return-to",
      paramLabel = "NAME",
      description = "Give the world the contents that it had at a point.")
  @Nullable String returnTo;

  @Option(names = "--delete", paramLabel = "NAME", description = "Delete a point.")
  @Nullable String delete;

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) {
    long actions = Stream.of(save, returnTo, delete).filter(Objects::nonNull).count();
    if (actions == 0) {
      list(terminal);
      return;
    }
    TableFormat.Format chosen = format.or(TableFormat.Format.TABLE);
    if (actions > 1 || chosen == TableFormat.Format.CSV) {
      throw wrongUsage("give only one of --save, --return-to and --delete; CSV is for the list");
    }
    Report report = new Report();
    report.json = chosen == TableFormat.Format.JSON;
    report.add("world", world().name());
    String sentence;
    try (World opened = world().open(terminal)) {
      sentence = act(opened.savePoints(), report);
      report.add("revision", opened.revision());
    }
    report.print(terminal, sentence);
  }

  private String act(SavePoints points, Report report) {
    if (save != null) {
      report.add("name", save);
      return "Saved revision %s as %s.".formatted(points.save(save), Text.quoted(save));
    }
    if (returnTo != null) {
      SavePoints.Returned returned = points.returnTo(returnTo);
      int chunks = returned.chunks().size();
      int records = returned.records().size();
      report.add("name", returnTo).add("chunks", chunks).add("records", records);
      return "Returned to %s: %s and %s changed."
          .formatted(
              Text.quoted(returnTo), Text.count(chunks, "chunk"), Text.count(records, "record"));
    }
    String name = Objects.requireNonNull(delete);
    if (!points.delete(name)) {
      throw new WorldStoreException.NotFound("There is no save point " + Text.quoted(name));
    }
    report.add("name", name);
    return "Deleted " + Text.quoted(name) + ".";
  }

  private void list(Terminal terminal) {
    try (World opened = world().openReadOnly(terminal)) {
      Table table =
          format.start(
              terminal, List.of("name", "time", "revision", "content_hash", "pinned_bytes"));
      for (SavePoints.Point point : opened.savePoints().list()) {
        table.row(
            List.of(
                point.name(),
                point.time(),
                point.revision(),
                point.contentHash(),
                point.pinnedBytes()));
      }
      table.finish();
    }
  }
}
