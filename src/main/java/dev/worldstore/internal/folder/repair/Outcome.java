package dev.worldstore.internal.folder.repair;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
import dev.worldstore.internal.util.Folders;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a restore, repair or salvage did. */
public record Outcome(
    long revision,
    boolean isLossless,
    long lostRevisions,
    Optional<Care.Report> damage,
    Optional<Path> setAside,
    String summary)
    implements SlotCare.Result {

  Outcome withSetAside(@Nullable Path folder) {
    return folder == null
        ? this
        : new Outcome(
            revision,
            isLossless,
            lostRevisions,
            damage,
            Optional.of(folder),
            summary + " The replaced files are in " + folder + ". " + room(folder));
  }

  /** They may hold the only copy of something, so only a person deletes them. */
  private static String room(Path folder) {
    long bytes = Folders.bytes(requireNonNull(folder.getParent()));
    return "All that is set aside takes " + ((bytes >> 20) + 1) + " MiB, until you delete it.";
  }

  @Override
  public String toString() {
    return summary;
  }
}
