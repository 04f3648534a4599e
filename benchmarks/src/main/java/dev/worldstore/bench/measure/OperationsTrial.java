package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import java.util.SplittableRandom;

/**
 * Records brush strokes, each in a change of its own, or replays them in a cold JVM. Arguments:
 * record or replay, the saves folder, the number of strokes.
 */
public final class OperationsTrial implements Trial {
  private static final OperationType BRUSH =
      OperationType.of(1, "brush")
          .withFloat("x", -512, 512)
          .withFloat("y", -512, 512)
          .withFloat("z", -512, 512)
          .withFloat("radius", 0.5f, 8)
          .withInt("material", 0, 15)
          .withBounds((spec, stroke) -> stroke.getFloat("y") < 500);
  private static final WorldOptions OPTIONS = WorldOptions.defaults().withOperationTypes(BRUSH);

  private int hash;

  @Override
  public void run(Fork fork) {
    Saves saves = Saves.in(fork.path(1));
    if (fork.text(0).equals("record")) {
      record(saves, fork.number(2));
    } else {
      try (World world = saves.open("w", OPTIONS)) {
        Operations.Report report = world.operations().replay(() -> hash = 0, this::apply);
        Fork.check("Operations", (long) fork.number(2), report.operations());
        fork.report("seconds", report.duration().toNanos() / 1e9);
      }
    }
    fork.report("hash", hash);
  }

  private void record(Saves saves, int strokes) {
    SplittableRandom random = new SplittableRandom(1);
    try (World world = saves.create("w", WorldSpec.of(Seed.of(1), "field", 1), OPTIONS)) {
      for (int i = 0; i < strokes; i++) {
        Change change = world.change("sculptor");
        apply(
            change.addOperation(
                BRUSH,
                random.nextDouble(-400, 400),
                random.nextDouble(-400, 400),
                random.nextDouble(-400, 400),
                random.nextDouble(10),
                random.nextInt(16)));
        change.commit();
      }
    }
  }

  /** Reads every value by name, as a game would, and does no sculpting. */
  private void apply(Operation stroke) {
    hash = 31 * hash + Float.floatToIntBits(stroke.getFloat("x"));
    hash = 31 * hash + Float.floatToIntBits(stroke.getFloat("y"));
    hash = 31 * hash + Float.floatToIntBits(stroke.getFloat("z"));
    hash = 31 * hash + Float.floatToIntBits(stroke.getFloat("radius"));
    hash = 31 * hash + stroke.getInt("material");
  }
}
