package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Alike items that a rollback traces back from where they lie now. */
final class Lot {
  /** The moves that a lot has been traced through, the oldest first. */
  private record Route(Transfer move, @Nullable Route later) {}

  /** Items as one record has them, in a version of its type. */
  record Place(RecordKey key, Stack stack, int version) {}

  final Place source;
  final Place home;
  private final @Nullable Route route;
  long count;

  /** How many of them are to be carried from the source to the home. */
  long carried;

  /** Whether they are copies that an undone rollback took away, which lie in no record. */
  private boolean givenBack;

  Lot(Place source, long count) {
    this(source, source, null, count);
  }

  static Lot givenBack(Leg loss) {
    Lot lot = new Lot(new Place(loss.key, loss.stack, loss.version), loss.open);
    lot.givenBack = true;
    return lot;
  }

  private Lot(Place source, Place home, @Nullable Route route, long count) {
    this.source = source;
    this.home = home;
    this.route = route;
    this.count = count;
  }

  /** Splits off some items, and returns them as they were before a move. They keep their data. */
  Lot before(Transfer move, long taken) {
    Leg loss = move.loss;
    boolean sameShape = home.key.type().equals(loss.key.type()) && home.version == loss.version;
    Stack stack =
        sameShape ? loss.stack.withData(home.stack.data()) : loss.stack.withDataOf(home.stack);
    return part(new Place(loss.key, stack, loss.version), new Route(move, route), taken);
  }

  Lot split(long taken) {
    return part(home, route, taken);
  }

  private Lot part(Place newHome, @Nullable Route newRoute, long taken) {
    count -= taken;
    Lot part = new Lot(source, newHome, newRoute, taken);
    part.givenBack = givenBack;
    return part;
  }

  boolean liesInRecord() {
    return !givenBack;
  }

  boolean isAway() {
    return givenBack || !source.key.equals(home.key);
  }

  /** Returns the moves that it has been traced through. */
  Stream<Transfer> moves() {
    return Stream.iterate(route, Objects::nonNull, Route::later).map(Route::move);
  }

  /** Returns whether it left its home, as traced so far, before a revision. */
  boolean leftBefore(long revision) {
    return route != null && route.move.loss.revision < revision;
  }
}
