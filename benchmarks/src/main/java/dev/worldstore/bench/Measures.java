package dev.worldstore.bench;

import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.measure.ChunksMeasure;
import dev.worldstore.bench.measure.ColdMeasure;
import dev.worldstore.bench.measure.CommitMeasure;
import dev.worldstore.bench.measure.DirtyMeasure;
import dev.worldstore.bench.measure.EditsMeasure;
import dev.worldstore.bench.measure.EntitiesMeasure;
import dev.worldstore.bench.measure.HistoryMeasure;
import dev.worldstore.bench.measure.ItemHistoryMeasure;
import dev.worldstore.bench.measure.LabMeasure;
import dev.worldstore.bench.measure.NetworkMeasure;
import dev.worldstore.bench.measure.OperationsMeasure;
import dev.worldstore.bench.measure.PointsMeasure;
import dev.worldstore.bench.measure.PostgresMeasure;
import dev.worldstore.bench.measure.PutMeasure;
import dev.worldstore.bench.measure.ReadersMeasure;
import dev.worldstore.bench.measure.ScaleMeasure;
import dev.worldstore.bench.measure.SecondCopyMeasure;
import dev.worldstore.bench.measure.SlotSizeMeasure;
import dev.worldstore.bench.measure.SoakMeasure;
import dev.worldstore.bench.measure.SqlMeasure;
import dev.worldstore.bench.measure.TicksMeasure;
import dev.worldstore.bench.measure.WorldsMeasure;
import java.util.List;

/** Every measure, in the order of the report. */
final class Measures {
  static final List<Measure> ALL =
      List.of(
          new EditsMeasure(),
          new CommitMeasure(),
          new PutMeasure(),
          new TicksMeasure(),
          new ReadersMeasure(),
          new ChunksMeasure(),
          new DirtyMeasure(),
          new EntitiesMeasure(),
          new SlotSizeMeasure(),
          new SecondCopyMeasure(),
          new ScaleMeasure(),
          new WorldsMeasure(),
          new ColdMeasure(),
          new SoakMeasure(),
          new HistoryMeasure(),
          new SqlMeasure(),
          new ItemHistoryMeasure(),
          new OperationsMeasure(),
          new PointsMeasure(),
          new PostgresMeasure(),
          new NetworkMeasure(),
          new LabMeasure());

  private Measures() {}
}
