package dev.worldstore.cli.output;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header, which neither a spreadsheet nor a terminal takes orders from. */
public final class CsvTable implements Table {
  // Some spreadsheets also split at semicolons and tabs, which would start an unguarded cell.
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\n]");

  private final Terminal terminal;

  public CsvTable(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    row(columns);
  }

  @Override
  public void row(List<? extends @Nullable Object> values) {
    terminal.print(line(values));
  }

  public static String line(List<? extends @Nullable Object> values) {
    StringJoiner line = new StringJoiner(",");
    for (Object value : values) {
      line.add(value instanceof Number ? Text.of(value) : cell(Text.of(value)));
    }
    // Readers skip an empty line, and would lose the row.
    return line.length() == 0 ? "\"\"\n" : line + "\n";
  }

  private static String cell(String text) {
    String safe = Text.printable(Text.withFormulaGuard(text), "\t\n");
    return NEEDS_QUOTES.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }

  @Override
  public void finish() {}
}
