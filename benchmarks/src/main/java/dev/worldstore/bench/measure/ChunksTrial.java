package dev.worldstore.bench.measure;

import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Scratch;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.ChunkStore;
import dev.worldstore.bench.store.WorldChunks;
import dev.worldstore.bench.store.ZlibChunks;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Saves every chunk of three Pyrite worlds, with its light, then opens the save anew and loads
 * each. It takes the store, the folder of worlds, the most chunks from each, and the number of
 * rounds.
 */
public final class ChunksTrial implements Trial {
  private static final List<String> WORLDS = List.of("lit.db", "partly-lit.db", "chunks-only.db");

  @Override
  public void run(Fork fork) throws Exception {
    List<ChunkStore.Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < WORLDS.size(); i++) {
      chunks.addAll(ZlibChunks.readPyrite(fork.path(1).resolve(WORLDS.get(i)), i, fork.number(2)));
    }
    for (int round = 0; round < fork.number(3); round++) {
      fork.endTurn();
      try (Scratch folder = Scratch.in(fork.folder())) {
        try (ChunkStore store = open(fork, folder.path())) {
          long start = System.nanoTime();
          for (ChunkStore.Chunk chunk : chunks) {
            store.save(chunk);
          }
          store.flush();
          fork.report("saving", Fork.secondsSince(start) * 1e3 / chunks.size());
        }
        fork.endTurn();
        try (ChunkStore store = open(fork, folder.path())) {
          fork.report("loading", loadAll(store, chunks) * 1e3 / chunks.size());
        }
        if (round == fork.number(3) - 1) {
          compactAndLoad(fork, folder.path(), chunks);
        }
      }
    }
  }

  private static void compactAndLoad(Fork fork, Path folder, List<ChunkStore.Chunk> chunks)
      throws Exception {
    try (ChunkStore store = open(fork, folder)) {
      fork.report("MB", (double) store.bytes() / 1e6);
      store.compact();
      fork.report("compact MB", (double) store.bytes() / 1e6);
    }
    loadAfresh(fork, folder, chunks, "compact loading");
    if (!fork.text(0).equals("zlib")) {
      try (WorldChunks store = new WorldChunks(folder)) {
        store.compactDensely();
        fork.report("dense MB", (double) store.bytes() / 1e6);
      }
      loadAfresh(fork, folder, chunks, "dense loading");
    }
  }

  private static void loadAfresh(Fork fork, Path folder, List<ChunkStore.Chunk> chunks, String name)
      throws Exception {
    for (int round = 0; round < fork.number(3); round++) {
      fork.endTurn();
      try (ChunkStore store = open(fork, folder)) {
        fork.report(name, loadAll(store, chunks) * 1e3 / chunks.size());
      }
    }
  }

  private static ChunkStore open(Fork fork, Path folder) throws SQLException {
    return fork.text(0).equals("zlib") ? new ZlibChunks(folder) : new WorldChunks(folder);
  }

  /** Returns the seconds that loading took, without the checks. */
  private static double loadAll(ChunkStore store, List<ChunkStore.Chunk> chunks) throws Exception {
    byte[] blocks = new byte[ChunkStore.VOLUME];
    byte[] light = new byte[ChunkStore.VOLUME];
    double seconds = 0;
    for (ChunkStore.Chunk chunk : chunks) {
      long start = System.nanoTime();
      boolean lit = store.load(chunk.box(), blocks, light);
      seconds += Fork.secondsSince(start);
      if (!Arrays.equals(chunk.blocks(), blocks)
          || !Arrays.equals(chunk.light(), lit ? light : null)) {
        throw new AssertionError(chunk.box() + " does not read back as it was written");
      }
    }
    return seconds;
  }
}
