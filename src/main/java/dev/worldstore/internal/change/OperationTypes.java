package dev.worldstore.internal.change;

import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.journal.EffectLog;
import dev.worldstore.internal.journal.JournalReader;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.StorageReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types that a game has registered, by code. */
public final class OperationTypes {
  private final Map<Integer, OperationDefinition> byCode = new HashMap<>();

  public OperationTypes(List<OperationType> types) {
    types.forEach(type -> byCode.put(type.code(), OperationDefinition.of(type)));
  }

  /** Returns a type's definition, or refuses one that a load would not know. */
  OperationDefinition registered(OperationType type) {
    OperationDefinition known = byCode.get(type.code());
    if (known == null || !known.equals(type)) {
      throw new WorldStoreException.Invalid(
          known == null
              ? "it is not registered with WorldOptions.withOperationTypes"
              : "another type, " + known + ", is registered under its code");
    }
    return known;
  }

  OperationValues decode(long revision, Effect.Operation saved) {
    OperationDefinition type = byCode.get(saved.code());
    if (type == null) {
      throw new WorldStoreException.Invalid("no operation with this code is registered");
    }
    return type.checked(revision, saved.parameters());
  }

  /** Returns why a saved operation cannot be replayed, or null if it can. */
  @Nullable String problem(WorldSpec spec, long revision, Effect.Operation saved) {
    try {
      OperationValues operation = decode(revision, saved);
      operation.type().requireInBounds(spec, operation);
      return null;
    } catch (WorldStoreException.Invalid e) {
      return e.getMessage();
    }
  }

  /** Refuses the first bad entry of a whole log. */
  public void validate(WorldSpec spec, StorageReader db, long lastRevision) {
    long[] index = {0};
    JournalReader.forEachSegment(
        db,
        Log.OPERATIONS,
        0,
        lastRevision,
        segment ->
            EffectLog.forEachOperation(
                segment,
                (saved, revision) -> {
                  String problem = problem(spec, revision, saved);
                  if (problem != null) {
                    throw rejected(index[0], revision, saved, problem);
                  }
                  index[0]++;
                }));
  }

  static Operations.Rejected rejected(
      long index, long revision, Effect.Operation saved, String problem) {
    return new Operations.Rejected(
        "The operation at index "
            + index
            + " (code "
            + saved.code()
            + ", revision "
            + revision
            + ") is rejected: "
            + problem,
        index);
  }
}
