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
import java.io.IOException;
import java.nio.file.Path;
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
      names = "--thumbnail",
      paramLabel = "FILE",
      description = "With --save, give the point this picture, of up to 1 MiB.")
  @Nullable Path thumbnail;

  @Option(
      names = "--return-to",
      paramLabel = "NAME",
      description = "Give the world the contents that it had at a point.")
  @Nullable String returnTo;

  @Option(names = "--delete", paramLabel = "NAME", description = "Delete a point.")
  @Nullable String delete;

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) throws IOException {
    if (thumbnail != null && save == null) {
      throw wrongUsage("--thumbnail goes with --save");
    }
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
    byte[] image = thumbnail == null ? new byte[0] : ThumbnailCommand.read(thumbnail);
    String sentence;
    try (World opened = world().open(terminal)) {
      sentence = act(opened.savePoints(), image, report);
      report.add("revision", opened.revision());
    }
    report.print(terminal, sentence);
  }

  private String act(SavePoints points, byte[] image, Report report) {
    if (save != null) {
      report.add("name", save);
      return "Saved revision %s as %s.".formatted(points.save(save, image), Text.quoted(save));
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
