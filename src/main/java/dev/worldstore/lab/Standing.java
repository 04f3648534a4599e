package dev.worldstore.lab;

import dev.worldstore.Care;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldStoreException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a copy of a world stands to that world. Revisions alone do not tell, because a restore uses
 * their numbers again.
 *
 * @param revision the copy's
 * @param time when the copy was made
 * @param behind how many revisions the world is further; null if the world does not open
 */
record Standing(Relation relation, long revision, Instant time, @Nullable Long behind) {
  enum Relation {
    SAME_TIMELINE,
    AHEAD,
    OTHER_TIMELINE,
    OTHER_WORLD,
    UNKNOWN
  }

  /**
   * Judges a backup by the world's own file of it, since an archive's list has only names.
   *
   * @param present the world's revision, read after the backup was listed
   */
  static Standing of(Care.Backup backup, Care.@Nullable Backup own, @Nullable Long present) {
    Long behind = present == null ? null : present - backup.revision();
    Relation relation;
    if (behind != null && behind < 0) {
      relation = Relation.AHEAD;
    } else if (own == null) {
      relation = Relation.UNKNOWN;
    } else {
      relation = own.isOnTimeline() ? Relation.SAME_TIMELINE : Relation.OTHER_TIMELINE;
    }
    return new Standing(relation, backup.revision(), backup.time(), behind);
  }

  /**
   * Judges a world that was rebuilt from an archive.
   *
   * @param began the world's revision before the rebuilding, during which a game plays on
   */
  static Standing of(World copy, World world, long began) {
    WorldInfo info = copy.info();
    long behind = Math.max(0, began - info.revision());
    return new Standing(relation(copy, world), info.revision(), info.lastSaved(), behind);
  }

  private static Relation relation(World copy, World world) {
    WorldInfo copied = copy.info();
    WorldInfo present = world.info();
    if (!copied.id().equals(present.id())) {
      return Relation.OTHER_WORLD;
    } else if (copied.revision() > present.revision()) {
      return Relation.AHEAD;
    }
    try {
      long revision = copied.revision();
      boolean same =
          revision == present.revision()
              ? copied.contentHash().equals(present.contentHash())
              : copy.history().timeOf(revision).equals(world.history().timeOf(revision));
      return same ? Relation.SAME_TIMELINE : Relation.OTHER_TIMELINE;
    } catch (WorldStoreException.NotFound | WorldStoreException.Damaged noHistory) {
      return Relation.UNKNOWN;
    }
  }
}
