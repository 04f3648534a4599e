package dev.worldstore.bench.workload;

/** Takes a workload's changes. Blocks are numbered from 0 to {@link Workload#BLOCK_KINDS}. */
public interface Edits {
  void begin(String actor);

  void set(int x, int y, int z, int block);

  /** Sets a box, both corners included. */
  void fill(int minX, int minY, int minZ, int maxX, int maxY, int maxZ, int block);

  void commit();
}
