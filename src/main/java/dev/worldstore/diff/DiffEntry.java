package dev.worldstore.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import java.util.Comparator;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One unit of a world's contents, in names and never in ids. Sources give them in {@link #ORDER}.
 */
sealed interface DiffEntry {
  Comparator<DiffEntry> ORDER =
      Comparator.comparing(DiffEntry::kind).thenComparing(DiffEntry::compareKeys);

  default Difference.Kind kind() {
    if (this instanceof Meta) {
      return Difference.Kind.METADATA;
    } else if (this instanceof Chunk) {
      return Difference.Kind.BLOCKS;
    }
    return this instanceof Saved ? Difference.Kind.RECORDS : Difference.Kind.OPERATIONS;
  }

  /** Gives one entry after another, then null. */
  interface Source {
    @Nullable DiffEntry next();
  }

  record Meta(String key, String value) implements DiffEntry {}

  /**
   * A chunk that has edits or is stored.
   *
   * @param stored what of it is stored, in words, or null for nothing
   * @param cells 4,096 values or nulls for {@link #EDIT}, {@link #GROUND} and each layer, if any
   */
  record Chunk(ChunkPos at, @Nullable String stored, SortedMap<String, @Nullable String[]> cells)
      implements DiffEntry {
    static final String EDIT = "edit";

    /** The stored or generated blocks of the cells that have no edit. */
    static final String GROUND = "ground";
  }

  record Saved(RecordKey key, JsonNode value) implements DiffEntry {}

  record Operation(long index, JsonNode value) implements DiffEntry {}

  private static int compareKeys(DiffEntry a, DiffEntry b) {
    return switch (a.kind()) {
      case METADATA -> ((Meta) a).key().compareTo(((Meta) b).key());
      case BLOCKS -> ((Chunk) a).at().compareTo(((Chunk) b).at());
      case RECORDS -> ((Saved) a).key().compareTo(((Saved) b).key());
      case OPERATIONS -> Long.compare(((Operation) a).index(), ((Operation) b).index());
    };
  }
}
