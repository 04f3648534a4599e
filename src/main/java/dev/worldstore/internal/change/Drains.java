package dev.worldstore.internal.change;

import dev.worldstore.Change;
import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** How far the dirty sets that were drained into one change got, for an autosave to go on from. */
public final class Drains {
  private final List<Consumer<Change>> rest = new ArrayList<>();
  private boolean wroteAny;
  private Consumer<WorldStoreException> onBadRecord =
      why -> {
        throw why;
      };

  public boolean wroteAny() {
    return wroteAny;
  }

  public void wrote() {
    wroteAny = true;
  }

  /** Notes how to drain what did not fit into another change. */
  public void left(Consumer<Change> drain) {
    rest.add(drain);
  }

  public List<Consumer<Change>> rest() {
    return rest;
  }

  /** Has the sets hand a bad record's failure to a listener and go on, instead of throwing it. */
  public void onBadRecord(Consumer<WorldStoreException> listener) {
    onBadRecord = listener;
  }

  public void badRecord(WorldStoreException why) {
    onBadRecord.accept(why);
  }
}
