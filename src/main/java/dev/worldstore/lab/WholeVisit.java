package dev.worldstore.lab;

import dev.worldstore.History;
import dev.worldstore.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows a visit beyond the part of it that was on the screen. */
final class WholeVisit {
  private static final int MAX_PIECES = 200_000;

  /** The edits of one minute in one column of chunks, which always belong to one visit. */
  private record Piece(int chunkX, int chunkZ, long minute) {
    static Piece of(History.Edit edit) {
      return new Piece(
          edit.position().x() >> 4, edit.position().z() >> 4, edit.time().getEpochSecond() / 60);
    }
  }

  private WholeVisit() {}

  /** Takes the actor, and the box and times of the part that was seen. */
  static Extent of(World world, Request request) {
    Extent seen =
        new Extent(
            request.box(), request.time("since"), request.time("until"), Long.MAX_VALUE, 0, 0);
    History.Filter own =
        History.Filter.all().by(request.text("actor")).inDimension(seen.box().dimension());
    for (Duration margin = Duration.ofHours(1); ; margin = margin.multipliedBy(8)) {
      History.Filter around =
          own.since(seen.since().minus(margin)).until(seen.until().plus(margin));
      Extent whole = grow(seen, pieces(world, around));
      if (whole.edits() == 0) {
        throw new HttpError(404, "History no longer has this visit");
      }
      if (whole.since().minus(Extent.MAX_PAUSE).isAfter(around.since())
          && whole.until().plus(Extent.MAX_PAUSE).isBefore(around.until())) {
        return whole;
      }
    }
  }

  private static List<Extent> pieces(World world, History.Filter filter) {
    Map<Piece, Extent> pieces = new LinkedHashMap<>();
    world
        .history()
        .edits(filter, History.Order.OLDEST_FIRST)
        .forEachOrdered(
            edit -> {
              pieces.merge(Piece.of(edit), Extent.of(edit), Extent::with);
              if (pieces.size() > MAX_PIECES) {
                throw new HttpError(
                    422,
                    "This visit is too large to follow; preview all of the actor's edits instead");
              }
            });
    return new ArrayList<>(pieces.values());
  }

  /** Goes through the pieces forwards and backwards in turn, since a visit grows both ways. */
  private static Extent grow(Extent seen, List<Extent> pieces) {
    Extent whole = seen;
    List<Extent> apart = pieces;
    for (int before = -1; apart.size() != before; ) {
      before = apart.size();
      List<Extent> left = new ArrayList<>();
      for (Extent piece : apart) {
        if (whole.isNear(piece)) {
          whole = whole.with(piece);
        } else {
          left.add(piece);
        }
      }
      Collections.reverse(left);
      apart = left;
    }
    return whole;
  }
}
