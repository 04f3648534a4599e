package dev.worldstore.bench.workload;

/** Takes edits as runs within chunks, in the form of {@link Keys}. */
public abstract class RunEdits implements Edits {
  protected abstract void add(long chunk, int run);

  @Override
  public void begin(String actor) {}

  @Override
  public final void set(int x, int y, int z, int block) {
    add(Keys.chunk(x, y, z), Keys.run(Keys.cell(x, y, z), 1, block));
  }

  @Override
  public final void fill(int minX, int minY, int minZ, int maxX, int maxY, int maxZ, int block) {
    for (int y = minY; y <= maxY; y++) {
      for (int z = minZ; z <= maxZ; z++) {
        for (int x = minX; x <= maxX; x = (x | 15) + 1) {
          int length = Math.min(x | 15, maxX) - x + 1;
          add(Keys.chunk(x, y, z), Keys.run(Keys.cell(x, y, z), length, block));
        }
      }
    }
  }
}
