package dev.worldstore.lab;

import dev.worldstore.History;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.util.regex.Pattern;

/** Whom the name of an actor stands for. */
final class ActorNames {
  /** The names under which the store, the command line and the Minestom server put things back. */
  private static final Pattern RESTORERS =
      Pattern.compile("rollback(-.+)?|restore|worldstore( compact)?");

  /** The names under which they save what no player did. */
  private static final Pattern GAME = Pattern.compile("server|autosave|import");

  private ActorNames() {}

  static boolean restores(String actor) {
    return RESTORERS.matcher(actor).matches();
  }

  static boolean isPerson(String actor) {
    return !restores(actor) && !GAME.matcher(actor).matches();
  }

  /**
   * Returns a request's filter, with its actor as history knows it. A game may keep a player's
   * record under an id, and save that player's changes under a name.
   */
  static History.Filter resolve(World world, Request request) {
    History.Filter typed = request.filter();
    try {
      return world.history().resolve(typed);
    } catch (WorldStoreException.NotFound noActor) {
      String name =
          Records.playerName(world, request.text("actor").strip()).orElseThrow(() -> noActor);
      return world.history().resolve(typed.by(name));
    }
  }
}
