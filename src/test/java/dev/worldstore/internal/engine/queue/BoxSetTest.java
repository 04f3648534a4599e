package dev.worldstore.internal.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BoxSetTest {
  @Test
  void containsWhatAnyOfItsBoxesContains() {
    Random random = new Random(3);
    BoxSet set = new BoxSet();
    List<Box> boxes =
        new ArrayList<>(List.of(Box.of(Integer.MIN_VALUE, 40, 0, Integer.MAX_VALUE, 40, 9)));
    for (int i = 0; i < 200; i++) {
      int x = random.nextInt(-40, 40);
      int y = random.nextInt(-40, 40);
      int z = random.nextInt(-40, 40);
      boxes.add(
          Box.of(x, y, z, x + random.nextInt(20), y + random.nextInt(3), z + random.nextInt(40)));
    }
    boxes.forEach(set::add);
    for (int i = 0; i < 20_000; i++) {
      BlockPos at =
          BlockPos.of(random.nextInt(-50, 50), random.nextInt(-50, 50), random.nextInt(-50, 50));
      assertThat(set.contains(at))
          .as("%s", at)
          .isEqualTo(boxes.stream().anyMatch(box -> box.contains(at)));
    }
  }
}
