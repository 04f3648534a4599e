package dev.worldstore.internal.folder.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.internal.format.Head;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SegmentListTest {
  private static SegmentList list(Stream<SegmentName> names) {
    Map<SegmentName, Long> sizes = names.collect(Collectors.toMap(Function.identity(), n -> 10L));
    return SegmentList.of(sizes);
  }

  @Test
  void aMergeReplacesItsPartsAndALaterSegmentCutsOffEarlierOnes() {
    SegmentName part = new SegmentName(2, 2, 10, 20);
    SegmentName abandoned = new SegmentName(3, 3, 20, 30);
    SegmentList list =
        list(
            Stream.of(
                new SegmentName(1, 2, 0, 20), part, abandoned, new SegmentName(4, 4, 15, 17)));

    assertThat(list.live()).extracting(SegmentList.Live::upTo).containsExactly(15L, 17L);
    assertThat(list.dead()).containsExactlyInAnyOrder(part, abandoned);
    assertThat(list.redoFloor(Head.empty(0).withFloors(0, 17))).isZero();
    assertThat(list.redoFloor(Head.empty(0).withFloors(0, 18))).isEqualTo(18);
    assertThat(SegmentName.parse(part.toString())).isEqualTo(part);
  }

  @Test
  void theOldestGoOnceBackedUpAndTheMiddleWhileBackupsFail() {
    SegmentList ten =
        list(LongStream.rangeClosed(1, 10).mapToObj(n -> new SegmentName(n, n, n - 1, n)));

    assertThat(SegmentUpkeep.expired(ten, 9, 70, 210))
        .extracting(SegmentName::to)
        .containsExactly(1L, 2L, 3L);
    assertThat(SegmentUpkeep.expired(ten, 1, 70, 210)).hasSize(1);
    assertThat(SegmentUpkeep.expired(ten, 0, 20, 60))
        .extracting(SegmentName::to)
        .containsExactly(3L, 4L, 5L, 6L);
  }
}
