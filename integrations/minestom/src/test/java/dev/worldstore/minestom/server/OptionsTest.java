package dev.worldstore.minestom.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @Test
  void onlyLoopbackIsTheDefaultAndTrustsEveryone() {
    assertThat(Options.parse().address().isLoopbackAddress()).isTrue();
    assertThat(Options.parse().isOperator("alice")).isTrue();
    assertThat(Options.parse("--address", "0.0.0.0").isOperator("alice")).isFalse();
    assertThat(Options.parse("--operator", "alice").isOperator("alice")).isTrue();
    assertThat(Options.parse("--operator", "alice").isOperator("bob")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--port", "--port 65536", "--port -1", "--address x", "a b", "--what"})
  void wrongUsageIsRefused(String line) {
    assertThatIllegalArgumentException().isThrownBy(() -> Options.parse(line.split(" ", -1)));
  }
}
