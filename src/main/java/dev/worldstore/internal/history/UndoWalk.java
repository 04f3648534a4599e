package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.internal.journal.EditLog;
import java.util.BitSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Walks the edits of numbered positions from the newest back, and works out what each goes back to.
 *
 * <p>A rollback notes at each position the revision that it went back to. Where a later walk meets
 * that rollback, it jumps to that revision, so neither the rollback nor what it undid is in the
 * way. If the rollback matches, it is undone like any edit, and then those edits count again.
 */
final class UndoWalk {
  /** The actors that the command line and the Minestom server give to a rollback by default. */
  private static final Pattern ROLLBACK_ACTOR = Pattern.compile("rollback(-.+)?");

  /**
   * A rollback that the walk is passing over.
   *
   * @param from the oldest revision that it undid; 0 if it is of format 1, which did not note that,
   *     so that it is taken to end at the edit that replaced {@code block}
   */
  private record Jump(long revision, String actor, long from, int block) {}

  /** Hears of a range of revisions that a position's walk has passed over. */
  interface Passed {
    void revisions(int at, long first, long last);
  }

  private final RollbackRequest request;
  private final Passed passed;
  private final char[] present;
  private final char[] shownNow;
  private final char[] restored;
  private final char[] shownRestored;

  /** The oldest revision undone, or 0 for none. */
  private final long[] undoneFrom;

  /** Where the newest edit is a rollback, the revision that it went back to. */
  private final long[] alreadyFrom;

  private final @Nullable Jump[] jumps;

  /** The actor of the newest edit that stands and does not match. */
  private final @Nullable String[] obstacles;

  private final BitSet seen = new BitSet();
  private final BitSet forceable = new BitSet();
  private final BitSet blocked = new BitSet();
  private final BitSet partOfChange = new BitSet();

  UndoWalk(int size, RollbackRequest request, Passed passed) {
    this.request = request;
    this.passed = passed;
    present = new char[size];
    shownNow = new char[size];
    restored = new char[size];
    shownRestored = new char[size];
    undoneFrom = new long[size];
    alreadyFrom = new long[size];
    jumps = new Jump[size];
    obstacles = new String[size];
    forceable.set(0, size, request.has(History.RollbackOption.FORCE));
  }

  /**
   * Takes a position's next older edit.
   *
   * @param undid the oldest revision that the edit undid there; 0 if it is no rollback
   */
  void step(int at, Runs runs, int run, boolean matches, long undid) {
    EditLog log = runs.log();
    long revision = log.revision(run);
    String actor = runs.stamps().get(run).actor();
    if (!seen.get(at)) {
      seen.set(at);
      present[at] = (char) log.newBlock(run);
      shownNow[at] = (char) log.shownAfter(run);
      alreadyFrom[at] = undid;
    }
    if (isJumpedOver(at, revision, log.oldBlock(run), matches && undid != 0)) {
      return;
    }
    if (matches) {
      undo(at, log, run);
    } else if (undid != 0 || (runs.ofFormat1() && ROLLBACK_ACTOR.matcher(actor).matches())) {
      jumps[at] = new Jump(revision, actor, undid, log.newBlock(run));
    } else {
      meetObstacle(at, revision, actor);
    }
  }

  private boolean isJumpedOver(int at, long revision, int oldBlock, boolean isMatchingRollback) {
    Jump jump = jumps[at];
    if (jump == null) {
      return false;
    }
    if (revision < jump.from) {
      land(at, jump, jump.from);
      return false;
    }
    if (isMatchingRollback && revision > jump.from) {
      // The later rollback built on this one without undoing it, so it is in the way.
      jumps[at] = null;
      meetObstacle(at, jump.revision, jump.actor);
      return false;
    }
    if (jump.from == 0 && oldBlock == jump.block) {
      land(at, jump, revision);
    }
    return true;
  }

  private void land(int at, Jump jump, long from) {
    jumps[at] = null;
    passed.revisions(at, from, jump.revision);
  }

  private void meetObstacle(int at, long revision, String actor) {
    if (obstacles[at] == null) {
      obstacles[at] = actor;
    }
    if (revision > request.begunAt()) {
      forceable.clear(at);
    }
    if (revision == undoneFrom[at]) {
      partOfChange.set(at);
    }
  }

  private void undo(int at, EditLog log, int run) {
    if (obstacles[at] != null) {
      blocked.set(at);
    }
    if (obstacles[at] == null || forceable.get(at)) {
      restored[at] = (char) log.oldBlock(run);
      shownRestored[at] = (char) log.shownBefore(run);
      undoneFrom[at] = log.revision(run);
      partOfChange.clear(at);
    }
  }

  /** Returns whether any edit is undone there that the newest rollback has not undone already. */
  boolean undoes(int at) {
    return undoneFrom[at] != 0 && (changesBlock(at) || wholeFrom(at) != alreadyFrom[at]);
  }

  long undoneFrom(int at) {
    return undoneFrom[at];
  }

  /** Returns the oldest revision of which every edit there is undone. */
  long wholeFrom(int at) {
    return undoneFrom[at] + (partOfChange.get(at) ? 1 : 0);
  }

  /** Returns whether a matching edit stays, under one that does not match. */
  boolean isKept(int at) {
    return blocked.get(at) && !forceable.get(at);
  }

  /** Returns whose edit lies over a matching one, whether it is kept or overwritten. */
  @Nullable String laterActor(int at) {
    return blocked.get(at) ? obstacles[at] : null;
  }

  boolean changesBlock(int at) {
    return present[at] != restored[at];
  }

  /** Returns the stored id to write; 0 removes the edit. */
  int restoredBlock(int at) {
    return restored[at];
  }

  int shownNow(int at) {
    return shownNow[at];
  }

  int shownRestored(int at) {
    return shownRestored[at];
  }
}
