package dev.worldstore.internal.change;

import dev.worldstore.Change;
import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** How far the dirty sets that were drained into one change got, for an autosave to go on from. */
final class DrainProgress {
  private final List<Consumer<Change>> rest = new ArrayList<>();
  private boolean wroteAny;
  private Consumer<WorldStoreException> onBadRecord =
      why -> {
        throw why;
      };

  boolean wroteAny() {
    return wroteAny;
  }

  void wrote() {
    wroteAny = true;
  }

  /** Notes how to drain what did not fit into another change. */
  void left(Consumer<Change> drain) {
    rest.add(drain);
  }

  List<Consumer<Change>> rest() {
    return rest;
  }

  /** From now on a bad record's failure goes to the listener, and draining goes on. */
  void onBadRecord(Consumer<WorldStoreException> listener) {
    onBadRecord = listener;
  }

  void badRecord(WorldStoreException why) {
    onBadRecord.accept(why);
  }
}
