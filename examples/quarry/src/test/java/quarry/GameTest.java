package quarry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.worldstore.BlockPos;
import dev.worldstore.testkit.TestWorld;
import dev.worldstore.testkit.WorldExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GameTest {
  @RegisterExtension
  static WorldExtension worlds = new WorldExtension(Content.SPEC, Content.OPTIONS);

  @Test
  void storedGoldIsThereAfterARestart(TestWorld test) {
    Game game = new Game(test.world());
    game.dig("alice", BlockPos.of(0, -2, 0));
    game.store("alice", BlockPos.of(0, 0, 0));

    Game restarted = new Game(test.reopen());
    assertEquals("air", restarted.look(BlockPos.of(0, -2, 0)));
    assertEquals("crate: {gold=1}", restarted.look(BlockPos.of(0, 0, 0)));
  }
}
