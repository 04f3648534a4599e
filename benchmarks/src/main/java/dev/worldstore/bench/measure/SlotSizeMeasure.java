package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Figures;
import dev.worldstore.bench.frame.Measure;
import dev.worldstore.bench.frame.Run;
import dev.worldstore.bench.frame.Target;

/** What a slot takes on the disk while a small state changes at every tick. */
public final class SlotSizeMeasure implements Measure {
  private static final int HEAP_MEGABYTES = 256;

  @Override
  public String name() {
    return "slot";
  }

  @Override
  public void run(Run run) throws Exception {
    int minutes = run.size(40, 1);
    for (int failing = 0; failing <= 1; failing++) {
      Figures slot = run.forkWith(run.heap(HEAP_MEGABYTES), SlotSizeTrial.class, minutes, failing);
      String when = failing == 0 ? "" : ", while backups fail";
      run.row(
          "The slot, with 310 records put at every tick" + when,
          Target.atMost(300, " MB"),
          Math.max(slot.get("first half MB"), slot.get("second half MB")),
          "the most in "
              + minutes
              + " game minutes; "
              + Figures.format(slot.get("first half MB"))
              + " MB in their first half, "
              + Figures.format(slot.get("second half MB"))
              + " MB in the second, and "
              + Figures.format(slot.get("closed MB"))
              + " MB once closed");
    }
  }
}
