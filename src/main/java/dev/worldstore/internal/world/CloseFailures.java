package dev.worldstore.internal.world;

import dev.worldstore.WorldStoreException;
import java.util.ArrayList;
import java.util.List;

/** Collects what the steps of closing throw, so that the later steps still run. */
final class CloseFailures {
  private final List<Throwable> failures = new ArrayList<>();

  /** Runs a step, and returns whether it succeeded. */
  boolean attempt(Runnable step) {
    try {
      step.run();
      return true;
    } catch (Throwable e) {
      add(e);
      return false;
    }
  }

  void add(Throwable failure) {
    // Unsaved changes matter most, so that failure is the one that is thrown.
    failures.add(failure instanceof WorldStoreException.Unsaved ? 0 : failures.size(), failure);
  }

  void throwIfAny() {
    if (failures.isEmpty()) {
      return;
    }
    Throwable first = failures.get(0);
    failures.stream().filter(other -> !other.equals(first)).forEach(first::addSuppressed);
    if (first instanceof Error error) {
      throw error;
    }
    throw first instanceof RuntimeException unchecked
        ? unchecked
        : new WorldStoreException("The world is closed, but a callback threw " + first, first);
  }
}
