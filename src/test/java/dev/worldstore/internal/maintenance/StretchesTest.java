package dev.worldstore.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.internal.format.Digests;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StretchesTest {
  private CheckedJournal checked = CheckedJournal.NONE;

  /** Checks a journal with a row for each 500 revisions, and returns where decoding starts. */
  private List<Long> decodedFrom(long head, LongPredicate hasRow) {
    Stretches stretches = new Stretches();
    LongStream.iterate(1, first -> first < head, first -> first + 500)
        .filter(hasRow)
        .forEach(first -> stretches.addRow(first, first + 499, Digests.combine(0, first)));
    LongStream.Builder settled = LongStream.builder();
    List<Stretches.Range> ranges = stretches.unchecked(checked, head, settled);
    checked = new CheckedJournal(new long[0], settled.build().sorted().toArray());
    return ranges.stream().map(Stretches.Range::first).toList();
  }

  @Test
  void onlyWhatIsNewOrDiffersIsDecoded() {
    assertThat(decodedFrom(10_000, first -> true)).containsExactly(0L);
    assertThat(decodedFrom(20_000, first -> true)).containsExactly(9216L);
    assertThat(decodedFrom(20_000, first -> first != 5501)).containsExactly(5120L, 19_456L);
  }
}
