package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.minestom.server.instance.Weather;
import net.minestom.server.tag.Tag;
import org.junit.jupiter.api.Test;

class TagsAndTimeTest extends Game {
  private static final Tag<String> OWNER = Tag.String("owner").path("claim");
  private static final Tag<List<Long>> VISITS = Tag.Long("Pos").list();

  @Test
  void theTagsOfInstancesChunksAndPlayersComeBackUntilTheyAreRemoved() {
    instance.setTag(VISITS, List.of(1L, 2L));
    load(5, 5).setTag(OWNER, "bob");
    instance.unloadChunk(5, 5);
    assertThat(load(5, 5).getTag(OWNER)).isEqualTo("bob");
    join("alice").setTag(OWNER, "herself");
    restart();

    assertThat(instance.getTag(VISITS)).containsExactly(1L, 2L);
    assertThat(load(5, 5).getTag(OWNER)).isEqualTo("bob");
    assertThat(join("alice").getTag(OWNER)).isEqualTo("herself");
    instance.removeTag(VISITS);
    restart();
    assertThat(instance.hasTag(VISITS)).isFalse();
  }

  @Test
  void whatTheGameSetsIsSavedWithTheTickAndPassingTimeOnClosing() {
    instance.setTime(13_000);
    instance.defaultClock().rate(2);
    instance.setWeather(Weather.THUNDER);
    tick();
    assertThat(world.revision()).isOne();
    tick();
    tick();
    assertThat(world.revision()).isOne();
    restart();

    assertThat(instance.getWorldAge()).isEqualTo(3);
    assertThat(instance.getTime()).isEqualTo(13_006);
    assertThat(instance.defaultClock().rate()).isEqualTo(2);
    assertThat(instance.getWeather()).isEqualTo(Weather.THUNDER);
  }
}
