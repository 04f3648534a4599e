package dev.worldstore.lab;

import dev.worldstore.BlockPos;
import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.RawRecord;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where "Go to" leads for a name.
 *
 * @param name the player or actor who was found
 * @param lastEdit the time of their newest edit, if that gave the place; null for a player's own
 * @param others more players whom the text could mean
 */
record Whereabouts(String name, BlockPos place, @Nullable Instant lastEdit, List<String> others) {
  private static final int MAX_PLAYERS = 6;

  /** A whole name wins over a part of one, and the very letters win over another case. */
  static Whereabouts of(World world, Request request) {
    Search search = request.search("name");
    String typed = search.text();
    Optional<Whereabouts> found =
        player(world, "id = " + Queries.literal(typed))
            .or(() -> actor(world, History.Filter.all().by(typed)))
            .or(
                () ->
                    player(
                        world,
                        search.equalTo("id") + " OR " + search.equalTo(Records.PLAYER_NAME)));
    if (found.isPresent()) {
      return found.get();
    }
    String problem = "History has no edit by '" + typed + "'";
    try {
      found = actor(world, world.history().resolve(History.Filter.all().by(typed)));
    } catch (WorldStoreException.NotFound noActor) {
      problem = String.valueOf(noActor.getMessage());
    }
    HttpError nobody =
        new HttpError(
            404, "That is no \u201cx z\u201d, no \u201cx y z\u201d and no player. " + problem);
    return found
        .or(() -> player(world, search.within("id") + " OR " + search.within(Records.PLAYER_NAME)))
        .orElseThrow(() -> nobody);
  }

  private static Optional<Whereabouts> player(World world, String condition) {
    List<Map<String, @Nullable Object>> rows =
        Queries.rows(
            world,
            "SELECT id, coalesce(%s, id) AS name FROM players WHERE x IS NOT NULL AND (%s) ORDER BY length(name), id LIMIT %s"
                .formatted(Records.PLAYER_NAME, condition, MAX_PLAYERS));
    List<String> names = rows.stream().map(row -> String.valueOf(row.get("name"))).toList();
    return rows.stream()
        .findFirst()
        .flatMap(
            row -> world.history().records().read(Player.TYPE.key(String.valueOf(row.get("id")))))
        .map(RawRecord::position)
        .map(at -> new Whereabouts(names.get(0), at.block(), null, names.subList(1, names.size())));
  }

  private static Optional<Whereabouts> actor(World world, History.Filter filter) {
    return world
        .history()
        .edits(filter, History.Order.NEWEST_FIRST)
        .findFirst()
        .map(edit -> new Whereabouts(edit.actor(), edit.position(), edit.time(), List.of()));
  }
}
