package dev.worldstore.internal.folder.backup;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.backup.SegmentList.Live;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes one segment of several. Writing its draft changes none of them, so it needs no lock. */
final class SegmentMerge {
  private static final String DRAFT = ".merge-";

  private final SlotFolder folder;
  private final List<Live> parts;
  private final Path draft;
  private @Nullable RuntimeException failure;
  private volatile boolean ended;

  SegmentMerge(SlotFolder folder, List<Live> parts) {
    this.folder = folder;
    this.parts = List.copyOf(parts);
    // An earlier opening that ran out of time may still be writing its own.
    draft = folder.segments().resolve(DRAFT + UUID.randomUUID());
  }

  /** Deletes the drafts that a crash has left. */
  static void discardDrafts(SlotFolder folder) {
    try {
      Folders.children(folder.segments()).stream()
          .filter(file -> String.valueOf(file.getFileName()).startsWith(DRAFT))
          .forEach(Folders::discard);
    } catch (IOException e) {
      throw Folders.failure("The journal's segments cannot be listed", folder.segments(), e);
    }
  }

  List<Live> parts() {
    return parts;
  }

  long bytes() {
    return parts.stream().mapToLong(Live::bytes).sum();
  }

  SegmentName name() {
    SegmentName first = parts.get(0).name();
    SegmentName last = parts.get(parts.size() - 1).name();
    return new SegmentName(first.first(), last.last(), first.from(), last.to());
  }

  boolean hasEnded() {
    return ended;
  }

  /** Writes the draft. A failure is kept for {@link #moveIn}. */
  void write(BooleanSupplier cancelled) {
    List<SegmentFile> files = new ArrayList<>();
    try {
      // The saves need room too.
      Backups.requireRoom(folder.segments(), 2 * bytes(), "Merging segments");
      parts.forEach(part -> files.add(SegmentFile.open(folder, part.name())));
      SegmentFile.write(
          draft,
          files.get(0).from(),
          files.get(files.size() - 1).to(),
          out -> {
            for (Log log : SegmentFile.LOGS) {
              for (SegmentFile.Place row : newestRows(files, log).values()) {
                if (cancelled.getAsBoolean()) {
                  throw new CancellationException();
                }
                out.accept(log, row.read());
              }
            }
          });
    } catch (IOException e) {
      fail(Folders.failure("A merged segment cannot be written", folder.segments(), e));
    } catch (RuntimeException e) {
      fail(e);
    } finally {
      files.forEach(SegmentFile::close);
    }
    ended = true;
  }

  private void fail(RuntimeException e) {
    failure = e;
    discard();
  }

  /** Makes the draft a segment, or throws what kept it from being written. */
  void moveIn() {
    if (failure != null) {
      throw failure;
    }
    try {
      Folders.move(draft, folder.segment(name()));
    } catch (IOException e) {
      discard();
      throw Folders.failure("A merged segment cannot be moved in", folder.segments(), e);
    }
  }

  void discard() {
    Folders.discard(draft);
  }

  /** The writer extends a log's last row, so a later file may have a longer version of it. */
  private static Map<Long, SegmentFile.Place> newestRows(List<SegmentFile> files, Log log) {
    NavigableMap<Long, SegmentFile.Place> rows = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      NavigableMap<Long, SegmentFile.Place> more = files.get(i).places(log);
      boolean fits = i == 0 || files.get(i - 1).to().equals(files.get(i).from());
      if (!more.isEmpty()) {
        rows.tailMap(more.firstKey(), true).clear();
        // A rebuilt world has the same changes in other rows, which must not be mixed.
        fits &=
            rows.isEmpty()
                || rows.lastEntry().getValue().lastRevision() < Segment.revisionOf(more.firstKey());
        rows.putAll(more);
      }
      if (!fits) {
        throw new WorldStoreException.Damaged("The world was rebuilt between them");
      }
    }
    return rows;
  }
}
