package dev.worldstore.internal.world;

import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Untrusted;
import java.util.Optional;

/** A world's thumbnail is a record, so whatever copies, backs up or restores a world keeps it. */
final class Thumbnails {
  private static final RecordType<byte[]> TYPE = RecordType.bytes("worldstore:thumbnail", 1);
  private static final String ID = "world";

  private Thumbnails() {}

  static Optional<byte[]> get(World world) {
    return world.get(TYPE, ID);
  }

  static void set(World world, byte[] image) {
    if (Untrusted.thumbnail(image).length == 0) {
      world.change(MetaKeys.STORE_ACTOR).delete(TYPE, ID).commit();
    } else {
      world.change(MetaKeys.STORE_ACTOR).put(TYPE, ID, image).commit();
    }
  }
}
