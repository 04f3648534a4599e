package dev.worldstore.internal.history;

import dev.worldstore.RecordKey;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Alike items that a rollback traces back from where they lie now. */
final class Lot {
  /** The moves that a lot has been traced through, the oldest first. */
  private record Route(Pairing.Transfer move, @Nullable Route later) {}

  /** Items as one record has them, in a version of its type. */
  record Place(RecordKey key, Stack stack, int version) {}

  final Place source;
  final Place home;
  private final @Nullable Route route;
  long count;

  /** How many of them are to be carried from the source to the home. */
  long carried;

  Lot(Place source, long count) {
    this(source, source, null, count);
  }

  private Lot(Place source, Place home, @Nullable Route route, long count) {
    this.source = source;
    this.home = home;
    this.route = route;
    this.count = count;
  }

  /** Splits off some items, and returns them as they were before a move. They keep their data. */
  Lot before(Pairing.Transfer move, long taken) {
    Leg loss = move.loss();
    boolean sameShape = home.key.type().equals(loss.key.type()) && home.version == loss.version;
    Stack stack =
        sameShape ? loss.stack.withData(home.stack.data()) : loss.stack.withDataOf(home.stack);
    count -= taken;
    return new Lot(source, new Place(loss.key, stack, loss.version), new Route(move, route), taken);
  }

  boolean isAway() {
    return !source.key.equals(home.key);
  }

  /** Returns the revisions of the moves that it has been traced through. */
  Stream<Long> revisions() {
    return Stream.iterate(route, Objects::nonNull, Route::later)
        .flatMap(step -> Stream.of(step.move.gain().revision, step.move.loss().revision));
  }
}
