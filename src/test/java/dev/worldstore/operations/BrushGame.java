package dev.worldstore.operations;

import dev.worldstore.Change;
import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import java.util.Arrays;
import java.util.Random;

/** A field of densities that is saved as its seed and the strokes made on it. */
final class BrushGame {
  static final int SIZE = 16;

  static final OperationType SPHERE =
      OperationType.of(1, "sphere")
          .withFloat("x", -100, 100)
          .withFloat("z", -100, 100)
          .withFloat("radius", 0.5f, 6)
          .withFloat("strength", -1, 1)
          // Clamping twice would halve it twice.
          .withClamp(
              (spec, stroke) ->
                  stroke.getFloat("radius") > 4
                      ? stroke.with("strength", stroke.getFloat("strength") / 2)
                      : stroke)
          .withBounds((spec, stroke) -> Math.abs(stroke.getFloat("x")) <= SIZE);
  static final OperationType SMOOTH = OperationType.of(2, "smooth").withInt("row", 0, SIZE - 1);
  static final WorldOptions OPTIONS = WorldOptions.defaults().withOperationTypes(SPHERE, SMOOTH);

  private final float[] grid = new float[SIZE * SIZE];

  Operations.Report load(World world) {
    return world
        .operations()
        .replay(
            () -> {
              Random random = new Random(world.spec().seed().value());
              for (int i = 0; i < grid.length; i++) {
                grid[i] = random.nextFloat();
              }
            },
            saved -> stroke(world, saved.type(), saved.values()));
  }

  /** The one way in which the field changes, live or in a replay. */
  void stroke(World world, OperationType brush, double... values) {
    Change change = world.change("sculptor");
    Operation stroke = change.addOperation(brush, values);
    change.commit();
    for (int i = 0; i < grid.length; i++) {
      if (brush.equals(SPHERE)) {
        float dx = i % SIZE - stroke.getFloat("x");
        float dz = Math.floorDiv(i, SIZE) - stroke.getFloat("z");
        float inside = stroke.getFloat("radius") - (float) Math.sqrt(dx * dx + dz * dz);
        grid[i] += Math.max(0, inside) * stroke.getFloat("strength");
      } else if (i > 0 && i / SIZE == stroke.getInt("row")) {
        grid[i] = (grid[i] + grid[i - 1]) / 2;
      }
    }
  }

  void play(World world, long seed, int strokes) {
    Random random = new Random(seed);
    for (int i = 0; i < strokes; i++) {
      if (random.nextInt(4) == 0) {
        stroke(world, SMOOTH, random.nextInt(SIZE + 4));
      } else {
        stroke(
            world,
            SPHERE,
            random.nextDouble() * SIZE,
            random.nextDouble() * SIZE,
            random.nextDouble() * 8,
            random.nextGaussian());
      }
    }
  }

  /** Every bit of every cell counts. */
  int hash() {
    return Arrays.hashCode(grid);
  }
}
