package dev.worldstore.internal.maintenance;

import dev.worldstore.Care;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.storage.Inspection;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Checks one revision of a world. */
public final class Verifier {
  /** How much is checked. Each depth includes those before it. */
  public enum Depth {
    /** The head, the metadata and the block names: the same time for any size. */
    HEAD,
    /** The structure, and every checksum, count and index of records. Nothing is decoded. */
    QUICK,
    /** Every value, the content hash from scratch, the journal's chain and its index. */
    FULL
  }

  private Verifier() {}

  public static void check(Inspection world, Depth depth, Findings findings) {
    if (depth != Depth.HEAD) {
      structure(world, findings);
    }
    StorageReader db = world.db();
    findings.passes(() -> findings.head(db.head()));
    findings.passes(
        () -> {
          SortedMap<String, String> meta = db.meta();
          MetaKeys.spec(meta);
          MetaKeys.worldId(meta);
          MetaKeys.created(meta);
        });
    Map<Integer, String> names = new HashMap<>();
    if (!findings.passes(() -> names.putAll(db.blockNames()))) {
      names.putAll(world.readableBlockNames());
    }
    if (depth != Depth.HEAD) {
      new StateCheck(world, names, depth == Depth.FULL, findings).run();
      new JournalCheck(world, names, depth == Depth.FULL, findings).run();
    }
  }

  /** Checks the pages alone, which is all that can be done for a world in an older format. */
  public static void structure(Inspection world, Findings findings) {
    List<String> faults = world.structure();
    faults.forEach(
        fault -> findings.add(Care.Problem.Kind.DAMAGED, "The structure is damaged: " + fault));
    if (faults.isEmpty()) {
      findings.pagesAreSound();
    }
  }

  /** Returns a sink that checks each row by itself, and that a look-up by its key finds it. */
  public static Inspection.Sink rowByRow(Inspection world, Findings findings) {
    return new IndexCheck(world, findings);
  }
}
