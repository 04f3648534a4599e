package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonDigestTest {
  /** The digest of a number is part of the format, so the quick way must give that of the slow. */
  @Test
  void aPlainDecimal_hashesAsItsScientificSpelling() {
    Random random = new Random(7);
    for (int i = 0; i < 20_000; i++) {
      BigInteger digits =
          new BigInteger(random.nextInt(70), random)
              .multiply(BigInteger.TEN.pow(random.nextInt(3)));
      BigDecimal number =
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(20));
      String plain = number.toPlainString();
      assertThat(JsonDigest.of(plain.getBytes(UTF_8)))
          .as(plain)
          .isEqualTo(JsonDigest.of((plain + "e0").getBytes(UTF_8)));
    }
  }
}
