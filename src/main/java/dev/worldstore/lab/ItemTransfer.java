package dev.worldstore.lab;

import dev.worldstore.Player;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Items that an actor carried from one record to another. A game may save the loss and the gain in
 * two changes, so it has a first and a last revision.
 *
 * @param since the earlier of the two changes' times
 * @param from null if no record lost them: they were mined or crafted
 * @param to null if no record gained them: they were used up
 */
record ItemTransfer(
    long firstRevision,
    long revision,
    Instant since,
    Instant time,
    String actor,
    String item,
    long count,
    @Nullable RecordKey from,
    @Nullable RecordKey to) {

  /** Takes a loss and a gain in either order, or the same move twice if it has no other side. */
  static ItemTransfer of(RecordHistory.Move one, RecordHistory.Move other, long count) {
    boolean inOrder = one.time().isBefore(other.time());
    return new ItemTransfer(
        Math.min(one.revision(), other.revision()),
        Math.max(one.revision(), other.revision()),
        (inOrder ? one : other).time(),
        (inOrder ? other : one).time(),
        one.actor(),
        one.item(),
        count,
        one.delta() < 0 ? one.key() : other.delta() < 0 ? other.key() : null,
        one.delta() > 0 ? one.key() : other.delta() > 0 ? other.key() : null);
  }

  /** Returns whether a player only mined, crafted or used something, as players do all day. */
  boolean isEveryday() {
    RecordKey only = from == null ? to : to == null ? from : null;
    return only != null && only.type().equals(Player.TYPE.name());
  }
}
