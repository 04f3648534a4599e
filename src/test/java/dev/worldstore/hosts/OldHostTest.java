package dev.worldstore.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Makes sure that the stage {@code old-hosts} really tests the versions that the manual names. */
@EnabledIfSystemProperty(named = "worldstore.test.host", matches = ".+")
class OldHostTest {
  @Test
  void theHostsJarsAreTheOnesInUse(@TempDir Path saves) {
    List<Object> sqlite = new ArrayList<>();
    try (World world = Worlds.open(saves)) {
      world.query("SELECT sqlite_version()", Duration.ofSeconds(5), sqlite::addAll);
    }
    String driver = sqlite.get(0) + ".0";
    String jackson = new ObjectMapper().version().toString();

    assertThat(driver + "," + jackson).isEqualTo(System.getProperty("worldstore.test.host"));
    assertThat(Path.of("docs", "upgrades.md")).content().contains(driver, jackson);
  }
}
