package dev.worldstore.cli.transfer;

import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.importer.Importer;

/** Shows an import's or an export's progress and problems. If {@code strict}, the first ends it. */
record ProgressListener(Terminal terminal, Progress progress, boolean strict)
    implements Importer.Listener {
  @Override
  public void onProgress(long done, long total) {
    progress.advanceTo(total == 0 ? 0 : 1000 * done / total, 1000);
  }

  @Override
  public void onProblem(String problem) {
    if (strict) {
      throw new BadInput(problem);
    }
    terminal.note("worldstore: left out: " + problem);
  }
}
