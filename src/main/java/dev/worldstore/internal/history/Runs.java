package dev.worldstore.internal.history;

import dev.worldstore.internal.journal.ChangeLog;
import dev.worldstore.internal.journal.EditLog;
import java.util.ArrayList;
import java.util.List;

/** Runs of edits, each with the time and actor of its change. */
record Runs(EditLog log, List<ChangeLog.Stamp> stamps) {
  Runs() {
    this(new EditLog(), new ArrayList<>());
  }

  int size() {
    return log.size();
  }

  void add(Runs other, int run) {
    log.add(other.log, run);
    stamps.add(other.stamps.get(run));
  }
}
