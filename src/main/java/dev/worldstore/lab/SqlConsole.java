package dev.worldstore.lab;

import dev.worldstore.World;
import dev.worldstore.cli.output.CsvTable;
import dev.worldstore.cli.output.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The admin's own SQL, which {@link World#query} keeps read-only and inside the world. */
final class SqlConsole {
  private static final int TABLE_ROWS = 1000;
  private static final int TABLE_CHARS = 2 << 20;
  private static final int CELL_CHARS = 1000;
  private static final int CSV_ROWS = 100_000;
  private static final int CSV_CHARS = 16 << 20;

  /** Cells are text, since JavaScript would round a large integer; or null. */
  record Table(List<String> columns, List<List<@Nullable String>> rows, boolean cut, long millis) {}

  record Csv(String text, int rows, boolean cut) {}

  private SqlConsole() {}

  static Table table(World world, Request request) {
    long start = System.nanoTime();
    List<String> columns = new ArrayList<>();
    List<List<@Nullable String>> rows = new ArrayList<>();
    Limited limited =
        new Limited(
            TABLE_ROWS,
            TABLE_CHARS,
            columns::addAll,
            values -> {
              List<@Nullable String> cells = values.stream().map(SqlConsole::cell).toList();
              rows.add(cells);
              return cells.stream().mapToInt(cell -> String.valueOf(cell).length() + 1).sum();
            });
    world.query(request.text("sql"), Queries.TIME_LIMIT, limited);
    return new Table(columns, rows, limited.cut, (System.nanoTime() - start) / 1_000_000);
  }

  static Csv csv(World world, Request request) {
    StringBuilder text = new StringBuilder();
    Limited limited =
        new Limited(
            CSV_ROWS,
            CSV_CHARS,
            columns -> text.append(CsvTable.line(columns)),
            values -> {
              if (values.stream().mapToLong(SqlConsole::length).sum() > CSV_CHARS) {
                throw new HttpError(
                    422, "A row is too long for the lab's CSV; 'worldstore sql' takes it");
              }
              String line = CsvTable.line(values);
              text.append(line);
              return line.length();
            });
    world.query(request.text("sql"), Queries.TIME_LIMIT, limited);
    return new Csv(text.toString(), limited.rows, limited.cut);
  }

  private static long length(@Nullable Object value) {
    return value instanceof byte[] bytes ? 2L * bytes.length : String.valueOf(value).length();
  }

  private static @Nullable String cell(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    String text =
        value instanceof byte[] bytes
            ? HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, CELL_CHARS))
            : Text.of(value);
    return Text.cut(text, CELL_CHARS);
  }

  /** Hands on rows until there are too many, or the characters that they took are. */
  private static final class Limited implements World.Rows {
    private final int maxRows;
    private final Consumer<List<String>> header;
    private final ToIntFunction<List<@Nullable Object>> keep;
    private long charsLeft;
    private int rows;
    private boolean cut;

    Limited(
        int maxRows,
        int maxChars,
        Consumer<List<String>> header,
        ToIntFunction<List<@Nullable Object>> keep) {
      this.maxRows = maxRows;
      this.charsLeft = maxChars;
      this.header = header;
      this.keep = keep;
    }

    @Override
    public void columns(List<String> names) {
      header.accept(names);
    }

    @Override
    public boolean row(List<@Nullable Object> values) {
      cut = rows == maxRows || charsLeft <= 0;
      if (!cut) {
        charsLeft -= keep.applyAsInt(values);
        rows++;
      }
      return !cut;
    }
  }
}
