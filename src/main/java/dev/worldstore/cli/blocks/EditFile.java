package dev.worldstore.cli.blocks;

import dev.worldstore.cli.command.AnyText;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Coordinates;
import dev.worldstore.cli.input.CsvInput;
import dev.worldstore.cli.input.CsvSource;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.input.Timestamp.Order;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Checks a CSV file of edits, row by row: a mixin with the options that say how to read it. */
final class EditFile {
  private static final List<String> REQUIRED = List.of("x", "y", "z", "block");
  private static final List<String> KNOWN =
      List.of("x", "y", "z", "block", "actor", "time", "dimension");
  private static final int MAX_ACTOR_LENGTH = 255;
  private static final int MAX_BLOCK_LENGTH = 512;

  @Option(
      names = "--actor",
      preprocessor = AnyText.class,
      paramLabel = "NAME",
      description = "The actor of rows that name none (default: console).")
  String usualActor = "console";

  @Option(names = "--dimension", paramLabel = "D", description = Dimension.HELP)
  Dimension usualDimension = Dimension.DEFAULT;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The zone of times that name none, such as Europe/Paris (default: UTC).")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "How to read 01/02/2024, where no other date in the file settles it.")
  @Nullable Order dateOrder;

  @Option(names = "--encoding", paramLabel = "NAME", description = CsvInput.ENCODING_HELP)
  @Nullable Charset encoding;

  @Option(
      names = "--empty-removes",
      description = "Let a row with an empty block remove the edit there, instead of failing.")
  boolean emptyRemoves;

  /** Reads the whole file into {@code edits}, or throws at its first bad row. */
  void check(Terminal terminal, String file, EditSpool edits) throws IOException {
    try (CsvSource source = CsvSource.open(terminal, file, "Checking")) {
      CsvInput csv = new CsvInput(source, source.name(), encoding, REQUIRED);
      copyRows(csv, edits);
      List<String> ignored = csv.columnsOtherThan(KNOWN);
      if (!ignored.isEmpty()) {
        terminal.note("worldstore: ignored the columns " + String.join(", ", ignored));
      }
      if (csv.guessedWesternEncoding()) {
        terminal.note("worldstore: read the file as Windows-1252; --encoding names another");
      }
    }
  }

  private void copyRows(CsvInput csv, EditSpool edits) throws IOException {
    int x = csv.column("x");
    int y = csv.column("y");
    int z = csv.column("z");
    int block = csv.column("block");
    int actor = csv.column("actor");
    int dimension = csv.column("dimension");
    TimeColumn times = new TimeColumn(csv, zone, dateOrder);
    while (csv.next()) {
      edits.setAuthor(
          csv.value(actor, text -> name(text, MAX_ACTOR_LENGTH), usualActor), times.read());
      edits.add(
          csv.value(dimension, Dimension::parse, usualDimension).id(),
          csv.value(x, Coordinates::wholeNumber),
          csv.value(y, Coordinates::wholeNumber),
          csv.value(z, Coordinates::wholeNumber),
          emptyRemoves && csv.text(block).isEmpty()
              ? EditSpool.REMOVE
              : csv.value(block, text -> edits.blockIndex(name(text, MAX_BLOCK_LENGTH))));
    }
    edits.finish(times.settleOrder());
  }

  void checkOptions(Subcommand command) {
    if (usualActor.isEmpty() || usualActor.length() > MAX_ACTOR_LENGTH) {
      throw command.wrongUsage("--actor takes 1 to " + MAX_ACTOR_LENGTH + " characters");
    }
  }

  private static String name(String text, int maxLength) {
    if (text.length() > maxLength) {
      throw new BadInput(Text.quoted(text) + " is longer than " + maxLength + " characters");
    } else if (text.indexOf(0) >= 0) {
      throw new BadInput(Text.quoted(text) + " holds a NUL character");
    }
    return text;
  }
}
