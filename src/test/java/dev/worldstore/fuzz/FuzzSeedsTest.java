package dev.worldstore.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The fuzzer's targets without Jazzer: sound seeds, inputs that once failed, and blind mutations.
 */
class FuzzSeedsTest {
  private static final int MUTATIONS = 60;

  @TempDir static Path scratch;

  static Set<String> names() {
    return Fuzzer.DECODERS.keySet();
  }

  @ParameterizedTest
  @MethodSource("names")
  void acceptsItsSeedsAndRefusesTheRestCleanly(String name) throws IOException {
    try (Decoder decoder = Fuzzer.DECODERS.get(name).in(scratch)) {
      var seeds = decoder.seeds();
      int accepted = 0;
      for (byte[] seed : seeds) {
        accepted += decoder.accepts(seed) ? 1 : 0;
      }
      // A replica is right to refuse the answers to hellos that it has since replaced.
      assertThat(accepted)
          .isGreaterThanOrEqualTo(seeds.size() - (name.startsWith("replica") ? 2 : 0));

      File[] found = new File("src/test/resources/fuzz", name).listFiles();
      for (File input : found == null ? new File[0] : found) {
        decoder.accepts(Files.readAllBytes(input.toPath()));
      }
      Random random = new Random(name.hashCode());
      for (int i = 0; i < MUTATIONS; i++) {
        byte[] input = mutated(seeds.get(i % seeds.size()), random);
        assertThatCode(() -> decoder.accepts(input))
            .as(() -> HexFormat.of().formatHex(input))
            .doesNotThrowAnyException();
      }
    }
  }

  private static byte[] mutated(byte[] seed, Random random) {
    byte[] input = seed.clone();
    int at = random.nextInt(input.length);
    switch (random.nextInt(3)) {
      case 0 -> input[at] = (byte) (input[at] ^ 1 << random.nextInt(8));
      case 1 -> Arrays.fill(input, at, Math.min(input.length, at + 4), (byte) -1);
      default -> input = Arrays.copyOf(input, at);
    }
    return input;
  }
}
