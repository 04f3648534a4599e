package dev.worldstore.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.stream.LongStream;

/**
 * A hash of a JSON value that ignores key order, white space, escapes and how numbers are spelt.
 */
final class JsonDigest {
  private static final JsonFactory JSON = new JsonFactory();

  /** Most numbers in a save are slots and counts, and the general way is slow. */
  private static final long[] SMALL_NUMBERS =
      LongStream.range(0, 1000).map(value -> number(BigDecimal.valueOf(value))).toArray();

  private JsonDigest() {}

  static long of(byte[] json) {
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
        return Digests.combine(1, hash);
      }
      case START_ARRAY -> {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          hash = Digests.combine(hash, value(parser));
        }
        return Digests.combine(2, hash);
      }
      case VALUE_STRING -> hash = Digests.combine(3, Digests.text(parser.getText()));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> hash = number(parser);
      default -> hash = Digests.combine(4, Digests.text(parser.getText()));
    }
    return hash;
  }

  private static long number(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= 3) {
      int value = parser.getIntValue();
      if (value >= 0) {
        return SMALL_NUMBERS[value];
      }
    }
    return number(parser.getDecimalValue());
  }

  private static long number(BigDecimal value) {
    BigDecimal number = value.stripTrailingZeros();
    return Digests.combine(Digests.bytes(number.unscaledValue().toByteArray()), number.scale());
  }
}
