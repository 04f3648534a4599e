package dev.worldstore.bench.frame;

import java.util.List;

/** What one measure adds to the report, and the machine that it ran on. */
record Results(String machine, List<Results.Row> rows, List<Table> tables) {
  record Row(String measure, String measured, String detail, String target) {}
}
