package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.format.Head;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The segments of a slot or an archive, as their names show them.
 *
 * <p>The segment that was written last says where the world is. One that starts before the end of
 * those before it, as after a restore, cuts them off there. So the names alone give the timeline.
 *
 * @param live the segments of the timeline, oldest first
 * @param dead those that have been merged into another, or wholly cut off
 */
public record SegmentList(List<Live> live, List<SegmentName> dead) {
  public static final SegmentList EMPTY = new SegmentList(List.of(), List.of());

  /** A segment whose changes are on the timeline up to a revision. */
  public record Live(SegmentName name, long upTo, long bytes) {
    public boolean isCut() {
      return upTo < name.to();
    }
  }

  /** Lists a slot's segments. */
  public static SegmentList of(SlotFolder folder) {
    Map<SegmentName, Long> sizes = new HashMap<>();
    try {
      for (Path file : Folders.children(folder.segments())) {
        SegmentName name = SegmentName.parse(String.valueOf(file.getFileName()));
        if (name != null) {
          sizes.put(name, file.toFile().length());
        }
      }
    } catch (IOException e) {
      throw Folders.failure("The journal's segments cannot be listed", folder.segments(), e);
    }
    return of(sizes);
  }

  /** The same, but a file in the way of their folder counts as no segments. */
  public static SegmentList ofAny(SlotFolder folder) {
    return Files.isDirectory(folder.segments()) ? of(folder) : EMPTY;
  }

  public static SegmentList of(Map<SegmentName, Long> sizes) {
    List<SegmentName> newestFirst = new ArrayList<>(sizes.keySet());
    newestFirst.sort(
        Comparator.comparingLong(SegmentName::last)
            .reversed()
            .thenComparingLong(SegmentName::first)
            .thenComparingLong(SegmentName::to));
    List<Live> live = new ArrayList<>();
    List<SegmentName> dead = new ArrayList<>();
    SegmentName next = null;
    for (SegmentName name : newestFirst) {
      if (next == null || (name.last() < next.first() && name.from() < next.from())) {
        long upTo = next == null ? name.to() : Math.min(name.to(), next.from());
        live.add(new Live(name, upTo, sizes.getOrDefault(name, 0L)));
        next = name;
      } else {
        dead.add(name);
      }
    }
    Collections.reverse(live);
    return new SegmentList(List.copyOf(live), List.copyOf(dead));
  }

  /** Returns the number of the segment that was written last, or 0. */
  public long lastNumber() {
    return live.isEmpty() ? 0 : live.get(live.size() - 1).name.last();
  }

  /** Returns about what the changes after a revision take. */
  public long bytesAfter(long revision) {
    long bytes = 0;
    for (Live segment : live) {
      bytes += segment.upTo > revision ? segment.bytes : 0;
    }
    return bytes;
  }

  /** Returns the lowest revision from which these and a world's own journal lead to its head. */
  public long redoFloor(Head head) {
    return floorOf(head.redoFloor());
  }

  /** Returns the lowest revision from which these lead to another without a gap. */
  long floorOf(long revision) {
    long floor = revision;
    for (int i = live.size() - 1; i >= 0 && live.get(i).upTo >= floor; i--) {
      floor = Math.min(floor, live.get(i).name.from());
    }
    return floor;
  }
}
