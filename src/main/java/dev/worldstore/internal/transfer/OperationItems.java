package dev.worldstore.internal.transfer;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.queue.Mutation;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Untrusted;
import java.io.IOException;
import java.util.Arrays;

/** Reads the entries of {@code operations}, whose revisions never go down. */
final class OperationItems {
  private final JsonInput in;
  private final BaseWriter base;
  private final double[] values = new double[Limits.OPERATION_PARAMETERS];
  private long lastRevision;
  private long bytesInRevision;

  // The entry that is being read.
  private long revision;
  private int code;
  private int size;

  OperationItems(JsonInput in, BaseWriter base) {
    this.in = in;
    this.base = base;
  }

  /** Reads and writes the entry at the parser. */
  void read() throws IOException {
    revision = 0;
    size = 0;
    in.object(this::readField, "code");
    Effect.Operation operation = new Effect.Operation(code, Arrays.copyOf(values, size));
    boolean fits = bytesInRevision + Mutation.weight(operation) <= Limits.CHANGE_BYTES;
    if (revision == 0) {
      revision = fits && lastRevision > 0 ? lastRevision : lastRevision + 1;
    } else if (revision < lastRevision) {
      throw new WorldStoreException.Invalid(
          "revision "
              + revision
              + " comes after revision "
              + lastRevision
              + "; leave it out to keep this order");
    } else if (revision == lastRevision && !fits) {
      throw new WorldStoreException.Invalid(
          "revision " + revision + " has more operations than one change can hold");
    }
    bytesInRevision = (revision == lastRevision ? bytesInRevision : 0) + Mutation.weight(operation);
    lastRevision = revision;
    base.operation(revision, operation);
  }

  private void readField(String key) throws IOException {
    switch (key) {
      case "revision" -> revision = in.whole(1, Untrusted.MAX_REVISION);
      case "code" -> code = in.integer();
      case "values" -> in.list(values.length, () -> values[size++] = in.number());
      default -> throw JsonInput.unknownKey("revision, code, values");
    }
  }

  long lastRevision() {
    return lastRevision;
  }
}
