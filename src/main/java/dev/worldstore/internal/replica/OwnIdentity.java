package dev.worldstore.internal.replica;

import dev.worldstore.internal.engine.BlockTable;
import dev.worldstore.internal.engine.Metadata;
import dev.worldstore.internal.engine.TerrainSource;
import dev.worldstore.internal.format.MetaKeys;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This world's {@link Identity}. Its terrain is sampled once, when that is first needed. */
public final class OwnIdentity {
  private final Metadata metadata;
  private final BlockTable blocks;
  private final TerrainSource terrain;
  private @Nullable Long fingerprint;

  public OwnIdentity(Metadata metadata, BlockTable blocks, TerrainSource terrain) {
    this.metadata = metadata;
    this.blocks = blocks;
    this.terrain = terrain;
  }

  synchronized Identity get() {
    if (fingerprint == null) {
      fingerprint = Identity.fingerprint(blocks, terrain.terrain());
    }
    return Identity.of(metadata, fingerprint);
  }

  UUID worldId() {
    return MetaKeys.worldId(metadata.snapshot());
  }
}
