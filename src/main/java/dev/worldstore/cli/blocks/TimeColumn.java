package dev.worldstore.cli.blocks;

import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.CsvInput;
import dev.worldstore.cli.input.Timestamp;
import dev.worldstore.cli.input.Timestamp.Order;
import dev.worldstore.cli.output.Text;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads a file's times, and learns from all of them whether the day or the month comes first. */
final class TimeColumn {
  private final CsvInput csv;
  private final int column;
  private final ZoneId zone;
  private @Nullable Order order;
  private String orderSource = "--date-order";
  private @Nullable BadInput firstAmbiguity;
  private String lastText = "";
  private @Nullable Timestamp last;

  TimeColumn(CsvInput csv, ZoneId zone, @Nullable Order order) {
    this.csv = csv;
    this.column = csv.column("time");
    this.zone = zone;
    this.order = order;
  }

  /** Returns the time of the current row, or null if it has none. */
  @Nullable Timestamp read() {
    String text = csv.text(column);
    if (!text.equals(lastText)) {
      lastText = text;
      last = text.isEmpty() ? null : csv.value(column, this::parse);
    }
    return last;
  }

  private Timestamp parse(String text) {
    Timestamp time = Timestamp.parse(text, zone);
    if (order != null) {
      if (!time.allows(order)) {
        String first = order == Order.DMY ? "day" : "month";
        throw new BadInput(
            "%s is no date with the %s first, as %s has it"
                .formatted(Text.quoted(text), first, orderSource));
      }
    } else if (time.onlyOrder().isPresent()) {
      order = time.onlyOrder().get();
      orderSource = "line " + csv.line();
    } else if (time.isAmbiguous() && firstAmbiguity == null) {
      firstAmbiguity =
          csv.error(
              "time "
                  + Text.quoted(text)
                  + " is ambiguous: add --date-order dmy if the day comes first, or --date-order mdy");
    }
    return time;
  }

  /** Returns the order of the whole file, once it has been read. */
  Order settleOrder() {
    if (order == null && firstAmbiguity != null) {
      throw firstAmbiguity;
    }
    return order == null ? Order.DMY : order;
  }
}
