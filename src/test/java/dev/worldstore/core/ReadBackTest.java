package dev.worldstore.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadBackTest {
  interface Spell {}

  record Haste(int seconds) implements Spell {}

  record Mage(List<Spell> spells, Map<String, BigInteger> scores) {}

  @Test
  void aValueThatCouldNotBeLoaded_isRefusedEvenAfterAGoodOne(@TempDir Path saves) {
    RecordType<Mage> mages = RecordType.json("mage", 1, Mage.class);
    Mage good = new Mage(List.of(), Map.of("a", BigInteger.ONE));
    try (World world = Worlds.open(saves)) {
      world.change("a").put(mages, "m", good).commit();
      for (Mage bad :
          List.of(
              new Mage(List.of(new Haste(3)), Map.of()),
              new Mage(List.of(), Map.of("a", BigInteger.TEN.pow(2000))),
              new Mage(List.of(), Collections.singletonMap("k".repeat(60_000), null)))) {
        assertThatThrownBy(() -> world.change("a").put(mages, "m", bad))
            .isInstanceOf(WorldStoreException.Invalid.class)
            .hasMessageContaining("mage 'm' cannot be saved");
      }
      assertThat(world.get(mages, "m")).contains(good);
    }
  }
}
