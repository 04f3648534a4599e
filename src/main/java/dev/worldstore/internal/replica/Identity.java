package dev.worldstore.internal.replica;

import dev.worldstore.ChunkPos;
import dev.worldstore.Replication;
import dev.worldstore.Terrain;
import dev.worldstore.World;
import dev.worldstore.WorldSpec;
import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Cells;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import org.jspecify.annotations.Nullable;

/**
 * What two worlds must share before one can follow the other.
 *
 * @param settings the digest of the generator's settings
 * @param terrain the fingerprint of some generated chunks, or 0 if the game gave no terrain
 */
record Identity(long seed, String generator, int version, long settings, long terrain) {
  private static final int LOWEST_CHUNK = -4;
  private static final int HIGHEST_CHUNK = 8;
  private static final int[][] COLUMNS = {{0, 0}, {-7, 3}};

  static Identity of(Metadata metadata, long terrain) {
    WorldSpec spec = MetaKeys.spec(metadata.snapshot());
    return new Identity(
        spec.seed().value(),
        spec.generator(),
        spec.generatorVersion(),
        Digests.text(spec.settings()),
        terrain);
  }

  /** Hashes the names of the blocks in two generated columns, so the game's ids do not matter. */
  static long fingerprint(BlockTable names, @Nullable Terrain terrain) {
    if (terrain == null) {
      return 0;
    }
    long hash = 0;
    for (int[] column : COLUMNS) {
      for (int y = LOWEST_CHUNK; y <= HIGHEST_CHUNK; y++) {
        hash =
            Digests.combine(
                hash, fingerprint(names, terrain, ChunkPos.of(column[0], y, column[1])));
      }
    }
    return hash | 1;
  }

  private static long fingerprint(BlockTable names, Terrain terrain, ChunkPos chunk) {
    int[] blocks = new int[Cells.COUNT];
    long sum = 0;
    try {
      terrain.fill(chunk, blocks);
      for (int start = 0, end = 1; start < Cells.COUNT; end++) {
        if (end == Cells.COUNT || blocks[end] != blocks[start]) {
          long name =
              blocks[start] == World.NO_BLOCK ? 0 : Digests.text(names.gameName(blocks[start]));
          sum += Digests.cells(start, end - start) * name;
          start = end;
        }
      }
      return sum;
    } catch (Exception outsideAFiniteWorld) {
      return 0;
    }
  }

  /** Returns the digest of the spec, which each frame carries. */
  long spec() {
    return Digests.combine(
        Digests.combine(Digests.combine(seed, Digests.text(generator)), version), settings);
  }

  /** Refuses a replica that differs from this source. */
  void require(Identity replica) {
    if (spec() != replica.spec()) {
      throw new Replication.Refused(
          Replication.Reason.SPEC,
          "The source has "
              + describe()
              + "; the replica has "
              + replica.describe()
              + (settings == replica.settings ? "" : ", and other generator settings"));
    }
    if (terrain != 0 && replica.terrain != 0 && terrain != replica.terrain) {
      throw new Replication.Refused(
          Replication.Reason.TERRAIN,
          "The source and the replica generate different terrain from " + describe());
    }
  }

  private String describe() {
    return "seed " + seed + " and generator '" + generator + "' version " + version;
  }

  ByteSink write(ByteSink out) {
    return out.fixed(seed).text(generator).signed(version).fixed(settings).fixed(terrain);
  }

  static Identity read(ByteSource in) {
    return new Identity(
        in.fixed(),
        Limits.text("The generator's name", in.text(), 1, Limits.ID_CHARS),
        in.signedInt(),
        in.fixed(),
        in.fixed());
  }
}
