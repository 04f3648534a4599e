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
  private static final JsonFactory JSON = JsonFactories.builder().build();

  private static final int LONG_DIGITS = 18;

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

  /** Positions are most of what a game saves, so plain decimals are read without a BigDecimal. */
  private static long number(JsonParser parser) throws IOException {
    char[] text = parser.getTextCharacters();
    int start = parser.getTextOffset();
    int end = start + parser.getTextLength();
    long unscaled = 0;
    int digits = 0;
    int scale = 0;
    for (int i = text[start] == '-' ? start + 1 : start; i < end; i++) {
      if (text[i] == '.') {
        scale = end - i - 1;
      } else if (text[i] > '9' || ++digits > LONG_DIGITS) {
        BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
        return Digests.combine(Digests.bytes(number.unscaledValue().toByteArray()), number.scale());
      } else {
        unscaled = 10 * unscaled + text[i] - '0';
      }
    }
    for (; unscaled != 0 && unscaled % 10 == 0; scale--) {
      unscaled /= 10;
    }
    return Digests.combine(
        Digests.integer(text[start] == '-' ? -unscaled : unscaled), unscaled == 0 ? 0 : scale);
  }
}
