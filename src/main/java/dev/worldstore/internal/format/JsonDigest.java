package dev.worldstore.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;

/**
 * A hash of a JSON value that ignores key order, white space, escapes and how numbers are spelt.
 */
final class JsonDigest {
  // Whether keys collide depends on what was parsed before, and a digest must not.
  private static final JsonFactory JSON =
      JsonFactories.builder().disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW).build();

  private JsonDigest() {}

  static long of(byte[] json) {
    long hash = CompactJsonDigest.of(json);
    return hash != 0 ? hash : parsed(json);
  }

  static long parsed(byte[] json) {
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      return value(parser);
    } catch (IOException | NumberFormatException | ArithmeticException e) {
      // The writer may not reject a committed change, whatever a custom serializer wrote.
      return Digests.bytes(json);
    }
  }

  private static long value(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new IOException("no value");
    }
    long hash = 0;
    switch (token) {
      case START_OBJECT -> {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          long name = Digests.text(parser.currentName());
          parser.nextToken();
          hash += Digests.combine(name, value(parser));
        }
        return object(hash);
      }
      case START_ARRAY -> {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          hash = Digests.combine(hash, value(parser));
        }
        return array(hash);
      }
      case VALUE_STRING -> hash = string(Digests.text(parser.getText()));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> hash = number(parser);
      default -> hash = word(parser.getText());
    }
    return hash;
  }

  private static long number(JsonParser parser) throws IOException {
    BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
    return Digests.combine(Digests.bytes(number.unscaledValue().toByteArray()), number.scale());
  }

  /** Returns what {@link #number} gives for a decimal whose digits fit in a long. */
  static long decimal(long digits, int decimals) {
    long unscaled = digits;
    int scale = decimals;
    for (; unscaled != 0 && unscaled % 10 == 0; scale--) {
      unscaled /= 10;
    }
    return Digests.combine(Digests.integer(unscaled), unscaled == 0 ? 0 : scale);
  }

  static long object(long sumOfFields) {
    return Digests.combine(1, sumOfFields);
  }

  static long array(long elements) {
    return Digests.combine(2, elements);
  }

  static long string(long text) {
    return Digests.combine(3, text);
  }

  static long word(String word) {
    return Digests.combine(4, Digests.text(word));
  }
}
