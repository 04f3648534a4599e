package dev.worldstore.internal.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.WorldStoreException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedNamesTest {
  private static final TypedNames ACTORS =
      TypedNames.ofActors(Set.of("Eve", "Bob", "bob", "a,b", "Zoë", ""));
  private static final TypedNames BLOCKS =
      TypedNames.ofBlocks(
          Set.of(
              "mc:lava[level=0]",
              "mc:lava[level=1]",
              "mc:oak_log[axis=y,wet=no]",
              "mc:ore",
              "mod:ore",
              "air",
              "mc:air"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "eve|Eve",
        "bob|bob",
        "'\u00a0EVE '|Eve",
        "A,B|a,b",
        "eve, Bob,|Bob Eve",
        "zoe\u0308|Zoë",
        "''|''"
      })
  void anActorIsFoundAsTyped(String typed, String meant) {
    assertThat(String.join(" ", ACTORS.find(Set.of(typed)))).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LAVA|mc:lava[level=0] mc:lava[level=1]",
        "mc:lava|mc:lava[level=0] mc:lava[level=1]",
        "lava[level=1]|mc:lava[level=1]",
        "Oak Log[wet=no, axis=y],Mod:ore|mc:oak_log[axis=y,wet=no] mod:ore",
        "air|air",
        "Air|air"
      })
  void aBlockIsFoundAsTyped(String typed, String meant) {
    assertThat(String.join(" ", BLOCKS.find(Set.of(typed)))).isEqualTo(meant);
  }

  @Test
  void aNameThatCouldMeanSeveralIsRefused() {
    assertThatThrownBy(() -> ACTORS.find(Set.of("BOB")))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContaining("'Bob' or 'bob'");
    assertThatThrownBy(() -> BLOCKS.find(Set.of("ore")))
        .hasMessageContaining("'mc:ore' or 'mod:ore'");
  }

  @Test
  void anUnknownNameSuggestsNearOnes() {
    assertThatThrownBy(() -> BLOCKS.find(Set.of("air,lvaa")))
        .isInstanceOf(WorldStoreException.NotFound.class)
        .hasMessageEndingWith("'lvaa'; did you mean 'mc:lava'?");
    assertThatThrownBy(() -> BLOCKS.find(Set.of("log"))).hasMessageContaining("'mc:oak_log'");
    assertThatThrownBy(() -> ACTORS.find(Set.of(",")))
        .isInstanceOf(WorldStoreException.NotFound.class);
  }
}
