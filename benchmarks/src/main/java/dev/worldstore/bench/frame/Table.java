package dev.worldstore.bench.frame;

import java.util.ArrayList;
import java.util.List;

/**
 * Figures behind a measure's rows, shown below them.
 *
 * @param charted whether the chart shows it too, with the first line in colour
 */
public record Table(String title, boolean charted, List<String> columns, List<Table.Line> lines) {
  /** A label, and a value for each column. */
  public record Line(String label, List<Double> values) {}

  public static Table of(String title, List<String> columns) {
    return new Table(title, false, columns, new ArrayList<>());
  }

  public static Table charted(String title, List<String> columns) {
    return new Table(title, true, columns, new ArrayList<>());
  }

  public void add(String label, List<Double> values) {
    if (values.size() != columns.size()) {
      throw new IllegalArgumentException(label + " has " + values + " for " + columns);
    }
    lines.add(new Line(label, values));
  }
}
