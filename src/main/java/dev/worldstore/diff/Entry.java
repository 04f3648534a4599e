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
sealed interface Entry {
  Comparator<Entry> ORDER = Comparator.comparing(Entry::kind).thenComparing(Entry::compareKeys);

  Difference.Kind kind();

  /** Gives one entry after another, then null. */
  interface Source {
    @Nullable Entry next();
  }

  record Meta(String key, String value) implements Entry {
    @Override
    public Difference.Kind kind() {
      return Difference.Kind.METADATA;
    }
  }

  /**
   * A chunk that has edits or is stored.
   *
   * @param stored what of it is stored, in words, or null for nothing
   * @param cells 4,096 values or nulls for {@link #EDIT}, {@link #GROUND} and each layer, if any
   */
  record Chunk(ChunkPos at, @Nullable String stored, SortedMap<String, @Nullable String[]> cells)
      implements Entry {
    static final String EDIT = "edit";

    /** The stored or generated blocks of the cells that have no edit. */
    static final String GROUND = "ground";

    @Override
    public Difference.Kind kind() {
      return Difference.Kind.BLOCKS;
    }
  }

  record Saved(RecordKey key, JsonNode value) implements Entry {
    @Override
    public Difference.Kind kind() {
      return Difference.Kind.RECORDS;
    }
  }

  record Operation(long index, JsonNode value) implements Entry {
    @Override
    public Difference.Kind kind() {
      return Difference.Kind.OPERATIONS;
    }
  }

  private static int compareKeys(Entry a, Entry b) {
    return switch (a.kind()) {
      case METADATA -> ((Meta) a).key().compareTo(((Meta) b).key());
      case BLOCKS -> ((Chunk) a).at().compareTo(((Chunk) b).at());
      case RECORDS -> ((Saved) a).key().compareTo(((Saved) b).key());
      case OPERATIONS -> Long.compare(((Operation) a).index(), ((Operation) b).index());
    };
  }
}
