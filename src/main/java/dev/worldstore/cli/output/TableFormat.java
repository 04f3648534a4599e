package dev.worldstore.cli.output;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of commands whose result is a table: it brings {@code --format}. */
public final class TableFormat {
  public enum Format {
    TABLE,
    CSV,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 1000,
      description = "How to print the rows: table, csv or json.")
  @Nullable Format format;

  @Option(names = "--json", order = 1001, description = "The same as --format json.")
  public boolean json;

  /** Starts a table, in aligned columns unless the user chose otherwise. */
  public Table start(Terminal terminal, List<String> columns) {
    return start(terminal, columns, Format.TABLE);
  }

  public Table start(Terminal terminal, List<String> columns, Format usual) {
    return switch (or(usual)) {
      case TABLE -> new AlignedTable(terminal, columns);
      case CSV -> new CsvTable(terminal, columns);
      case JSON -> new JsonTable(terminal, columns);
    };
  }

  /** Returns the format that the user chose, if any. */
  public Format or(Format usual) {
    return json ? Format.JSON : format == null ? usual : format;
  }

  public boolean wasChosen() {
    return json || format != null;
  }
}
