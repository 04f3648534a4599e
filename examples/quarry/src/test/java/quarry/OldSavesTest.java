package quarry;

import dev.worldstore.testkit.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OldSavesTest {
  @Test
  void everyOldSaveStillOpens() {
    Fixtures fixtures = Fixtures.in(Path.of("src/test/saves"), Content.OPTIONS);
    String release = System.getProperty("freeze");
    if (release != null) {
      fixtures.freeze(release, Path.of("saves/quarry"));
    }
    fixtures.check();
  }
}
