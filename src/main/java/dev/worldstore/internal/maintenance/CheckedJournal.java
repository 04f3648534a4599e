package dev.worldstore.internal.maintenance;

import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The digests of what a full verification has decoded and found sound. A later one that is given
 * them decodes only the {@link Stretches} whose digests differ, and comes to the same verdict.
 */
public final class CheckedJournal {
  public static final CheckedJournal NONE = new CheckedJournal(new long[0], new long[0]);

  private final long[] names;
  private final long[] stretches;

  /** Both arrays are sorted. The names are the block names and the keys of the metadata. */
  CheckedJournal(long[] names, long[] stretches) {
    this.names = names;
    this.stretches = stretches;
  }

  public boolean isEmpty() {
    return stretches.length == 0;
  }

  /** Once a name has gone, only the whole journal shows whether it is missed. */
  CheckedJournal given(long[] present) {
    return LongStream.of(names).allMatch(name -> Arrays.binarySearch(present, name) >= 0)
        ? this
        : NONE;
  }

  boolean has(long stretch) {
    return Arrays.binarySearch(stretches, stretch) >= 0;
  }

  public ByteSink encode() {
    ByteSink out = new ByteSink().unsigned(names.length);
    LongStream.concat(LongStream.of(names), LongStream.of(stretches)).forEach(out::fixed);
    return out;
  }

  public static CheckedJournal decode(ByteSource in) {
    long[] names = LongStream.generate(in::fixed).limit(in.upTo(in.remaining())).toArray();
    return new CheckedJournal(
        names, LongStream.generate(in::fixed).limit(in.remaining() / Long.BYTES).toArray());
  }
}
