package dev.worldstore.internal.world;

import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldStoreException;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The values behind a {@link Slot}. A long list would not fit in memory with its thumbnails. */
public record ListedSlot(
    Saves saves, String id, State state, Optional<WorldInfo> info, String problem) implements Slot {
  /** Describes a world that cannot be opened. */
  public ListedSlot(Saves saves, String id, State state, WorldStoreException why) {
    this(saves, id, state, Optional.empty(), String.valueOf(why.getMessage()));
  }

  @Override
  public Optional<byte[]> thumbnail() {
    if (state != State.OK) {
      return Optional.empty();
    }
    try (World world = saves.openReadOnly(id)) {
      return world.thumbnail();
    } catch (WorldStoreException e) {
      LoggerFactory.getLogger("dev.worldstore")
          .warn("World {}: its thumbnail cannot be read: {}", id, e.getMessage());
      return Optional.empty();
    }
  }
}
