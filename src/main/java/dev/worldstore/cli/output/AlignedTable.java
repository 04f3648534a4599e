package dev.worldstore.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Columns for people. The first rows set the widths; a longer value sticks out, and is not cut. */
public final class AlignedTable implements Table {
  private static final int MAX_SAMPLE_ROWS = 500;
  private static final int MAX_SAMPLE_CHARS = 1 << 20;
  private static final int MAX_WIDTH = 60;
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile("[\\p{IsHan}\\p{IsHangul}\\x{3000}-\\x{30ff}\\x{1f300}-\\x{1faff}]");

  private final Terminal terminal;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<List<String>> sample = new ArrayList<>();
  private long sampleChars;
  private boolean measuring = true;

  public AlignedTable(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    this.widths = new int[columns.size()];
    this.numeric = new boolean[columns.size()];
    row(columns);
    Arrays.fill(numeric, true);
  }

  @Override
  public void row(List<? extends @Nullable Object> values) {
    List<String> cells = new ArrayList<>();
    for (Object value : values) {
      cells.add(Text.printable(Text.of(value)));
    }
    if (!measuring) {
      print(cells);
      return;
    }
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(cells.get(i))));
      numeric[i] &= values.get(i) == null || values.get(i) instanceof Number;
      sampleChars += cells.get(i).length();
    }
    sample.add(cells);
    if (sample.size() > 1 && (sample.size() > MAX_SAMPLE_ROWS || sampleChars > MAX_SAMPLE_CHARS)) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (measuring) {
      measuring = false;
      sample.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      sample.forEach(this::print);
      sample.clear();
    }
  }

  private void print(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      line.append(numeric[i] ? padding + cell : cell + padding).append("  ");
    }
    terminal.print(line.toString().stripTrailing() + "\n");
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length())
        + (int) DOUBLE_WIDTH.matcher(text).results().count();
  }
}
