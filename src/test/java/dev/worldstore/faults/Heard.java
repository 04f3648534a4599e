package dev.worldstore.faults;

import dev.worldstore.Warning;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The warnings that a game has been given. */
public final class Heard implements WorldListener {
  private final List<Warning> warnings = new CopyOnWriteArrayList<>();

  public WorldOptions options() {
    return WorldOptions.defaults().withListener(Runnable::run, this);
  }

  @Override
  public void onWarning(Warning warning) {
    warnings.add(warning);
  }

  public List<Warning.Kind> kinds() {
    return warnings.stream().map(Warning::kind).toList();
  }

  /** Waits for a warning of a kind, and returns the message of the first. */
  public String await(Warning.Kind kind) {
    Worlds.eventually(() -> kinds().contains(kind));
    return warnings.get(kinds().indexOf(kind)).message();
  }
}
