package dev.worldstore.internal.repair;

import dev.worldstore.Care;
import dev.worldstore.SlotCare;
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
            summary + " The replaced files are in " + folder + ".");
  }

  @Override
  public String toString() {
    return summary;
  }
}
