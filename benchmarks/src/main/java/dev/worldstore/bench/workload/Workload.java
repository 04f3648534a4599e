package dev.worldstore.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A seeded stream of changes, the same at every play. */
public interface Workload {
  int BLOCK_KINDS = 256;
  int CHANGE_EDITS = 100;

  /** The block list: a name's index is its number. */
  List<String> BLOCKS = IntStream.range(0, BLOCK_KINDS).mapToObj(i -> "game:block_" + i).toList();

  /** Plays whole changes until at least {@code edits} blocks are set, and returns how many were. */
  long play(long edits, Edits out);

  /** Returns "players", "fill" or "scatter", or else the server's log in the file of that name. */
  static Workload of(String name) throws IOException {
    return switch (name) {
      case "players" -> (edits, out) -> new Walkers().play(edits, out);
      case "fill" -> new Fill();
      case "scatter" -> new Scatter();
      default -> new ServerLog(Path.of(name));
    };
  }
}
