package dev.worldstore.bench;

import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.measure.EditsMeasure;
import dev.worldstore.bench.measure.HistoryMeasure;
import dev.worldstore.bench.measure.OperationsMeasure;
import java.util.List;

/** Every measure, in the order of the report. */
final class Measures {
  static final List<Measure> ALL =
      List.of(new EditsMeasure(), new HistoryMeasure(), new OperationsMeasure());

  private Measures() {}
}
