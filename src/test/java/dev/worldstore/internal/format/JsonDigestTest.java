package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord.Links;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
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

  @Test
  void theScanAgreesWithTheParserAlsoOnDamagedJson() {
    String sound =
        "{\"kind\":\"zombie\",\"x\":-0.30000000000000004,\"n\":[0,100,-0.0,1.50,[],{}],"
            + "\"on\":true,\"off\":false,\"none\":null,\"big\":123456789012345678}";
    assertThat(CompactJsonDigest.of(sound.getBytes(UTF_8))).isNotZero();
    String letters = "{}[]\",:.-+0019eE tfn\\\u00e9\n";
    Random random = new Random(11);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(sound);
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        int letter = random.nextInt(letters.length());
        text.replace(
            at, at + random.nextInt(3), letters.substring(letter, letter + random.nextInt(2)));
      }
      byte[] json = text.toString().getBytes(UTF_8);
      assertThat(JsonDigest.of(json)).as("%s", text).isEqualTo(JsonDigest.parsed(json));
    }
  }

  @Test
  void collidingKeysHashByValue_andTheByteHashOfFormat1StillCounts() {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < 4096; i++) {
      String bits = Integer.toBinaryString(4096 + i).replace("0", "_off").replace("1", "_on_");
      object.add("\"switchboard:" + bits + "\":1");
    }
    byte[] json = object.toString().getBytes(UTF_8);
    assertThat(JsonDigest.parsed(json)).isEqualTo(CompactJsonDigest.of(json));

    RecordKey key = new RecordKey("flags", "a");
    Links links = new Links(null, false, null, List.of());
    long asBytes = new StoredRecord(key, 1, false, json, links, 0).digest();
    assertThat(new StoredRecord(key, 1, true, json, links, asBytes).computeDigest())
        .isEqualTo(asBytes);
    assertThat(new StoredRecord(key, 1, true, json, links, asBytes + 1).computeDigest())
        .isNotIn(asBytes, asBytes + 1);
  }
}
