package dev.worldstore.minestom;

import net.minestom.server.instance.block.BlockHandler;
import org.jspecify.annotations.Nullable;

/**
 * Who makes an edit.
 *
 * @param byHand whether a player placed or broke the block, which changes an inventory too
 */
record Actor(String name, boolean byHand) {
  static final Actor SERVER = new Actor("server", false);

  private static final int MAX_NAME_CHARS = 255;
  private static final ScopedValue<Actor> CURRENT = ScopedValue.newInstance();

  static Actor named(String name) {
    if (name.length() > MAX_NAME_CHARS) {
      throw new IllegalArgumentException(
          "An actor has at most " + MAX_NAME_CHARS + " characters, not " + name.length());
    }
    return new Actor(name, false);
  }

  static Actor of(
      BlockHandler.@Nullable Placement placement, BlockHandler.@Nullable Destroy destroy) {
    if (placement instanceof BlockHandler.PlayerPlacement placed) {
      return new Actor(placed.getPlayer().getUsername(), true);
    }
    if (destroy instanceof BlockHandler.PlayerDestroy broken) {
      return new Actor(broken.getPlayer().getUsername(), true);
    }
    return currentOr(SERVER);
  }

  static Actor currentOr(Actor otherwise) {
    return CURRENT.orElse(otherwise);
  }

  /** Runs an action whose edits are this actor's. */
  void run(Runnable action) {
    ScopedValue.where(CURRENT, this).run(action);
  }
}
