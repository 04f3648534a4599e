package dev.worldstore.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.cli.command.WorldCommand;
import dev.worldstore.cli.history.HistoryFilter;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = {
      "Run one read-only SQL query.",
      "The views include world_info, block_edits, block_history, records, players and player_items."
    })
public final class SqlCommand extends WorldCommand {
  private static final int MAX_QUERY_BYTES = 1_000_000;
  private static final Pattern HISTORY_VIEW = Pattern.compile("(?i)\\b(block|item)_history\\b");

  @Parameters(index = "1", paramLabel = "QUERY", description = "The query; - is standard input.")
  String query;

  @Option(
      names = "--time-limit",
      paramLabel = "T",
      description = "Give up after this long, such as 30s (default: 10m).")
  Duration timeLimit = Duration.ofMinutes(10);

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) throws IOException {
    String sql = query.equals("-") ? readQuery(terminal) : query;
    try (World opened = world().openReadOnly(terminal);
        Progress progress = terminal.progress("Querying", Progress.UNKNOWN)) {
      Printer printer = new Printer(terminal, progress);
      opened.query(sql, timeLimit, printer);
      progress.close();
      printer.table().finish();
      if (HISTORY_VIEW.matcher(sql).find() && !opened.history().covers(History.Filter.all())) {
        HistoryFilter.noteIncomplete(terminal, opened.history());
      }
    }
  }

  private static String readQuery(Terminal terminal) throws IOException {
    byte[] bytes = terminal.in().readNBytes(MAX_QUERY_BYTES + 1);
    if (bytes.length > MAX_QUERY_BYTES) {
      throw new BadInput("The query is longer than " + MAX_QUERY_BYTES + " bytes");
    }
    return new String(bytes, UTF_8).replaceFirst("^\ufeff", "");
  }

  private final class Printer implements World.Rows {
    private final Terminal terminal;
    private final Progress progress;
    private List<String> columns = List.of();
    private @Nullable Table table;
    private long rows;

    Printer(Terminal terminal, Progress progress) {
      this.terminal = terminal;
      this.progress = progress;
    }

    @Override
    public void columns(List<String> names) {
      columns = names;
    }

    @Override
    public boolean row(List<@Nullable Object> values) {
      if (terminal.showsResults()) {
        progress.close();
      }
      table().row(values);
      progress.advanceTo(++rows);
      return true;
    }

    /** Started late, so that a query that fails before its first row prints nothing. */
    Table table() {
      if (table == null) {
        table = format.start(terminal, columns);
      }
      return table;
    }
  }
}
