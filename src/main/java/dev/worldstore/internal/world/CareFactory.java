package dev.worldstore.internal.world;

import dev.worldstore.Care;
import dev.worldstore.Compaction;
import dev.worldstore.internal.engine.Durability;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.WorldReader;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.Access;

/** Makes the backend's care of a world that is being assembled. */
public interface CareFactory {
  /** It must start nothing yet. A care with background work is also an {@link Upkeep}. */
  Care create(
      Access access,
      WorldReader reader,
      Writer writer,
      Durability durability,
      Metadata metadata,
      Compaction compaction);
}
