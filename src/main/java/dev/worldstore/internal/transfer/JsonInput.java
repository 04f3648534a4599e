package dev.worldstore.internal.transfer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.Untrusted;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;

/** Typed reads of the value at a parser. Each refuses another kind of value. */
final class JsonInput {
  private static final int LONGEST_QUOTE = 40;

  /** Reads one value. */
  interface ValueReader {
    void read() throws IOException;
  }

  /** Reads the value of a key. */
  interface Fields {
    void read(String key) throws IOException;
  }

  private final JsonParser parser;

  JsonInput(JsonParser parser) {
    this.parser = parser;
  }

  /** Reads an object, whose keys may come in any order, but each only once. */
  void object(Fields fields, String... required) throws IOException {
    expect(parser.hasToken(JsonToken.START_OBJECT), "an object");
    Set<String> seen = new HashSet<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      if (!seen.add(key)) {
        throw new WorldStoreException.Invalid("the key comes twice");
      }
      parser.nextToken();
      fields.read(key);
    }
    for (String key : required) {
      if (!seen.contains(key)) {
        throw new WorldStoreException.Invalid("\"" + key + "\" is missing");
      }
    }
  }

  void list(long maxLength, ValueReader item) throws IOException {
    expect(parser.hasToken(JsonToken.START_ARRAY), "a list");
    for (long length = 0; parser.nextToken() != JsonToken.END_ARRAY; length++) {
      if (length == maxLength) {
        throw new WorldStoreException.Invalid("the list is longer than " + maxLength);
      }
      item.read();
    }
  }

  String text() throws IOException {
    expect(parser.hasToken(JsonToken.VALUE_STRING), "text in quotes");
    return parser.getText();
  }

  /** Reads text, or a number or truth value as it is spelt. */
  String scalar() throws IOException {
    return parser.currentToken().isNumeric() || parser.currentToken().isBoolean()
        ? parser.getText()
        : text();
  }

  boolean flag() throws IOException {
    expect(parser.currentToken().isBoolean(), "true or false");
    return parser.getBooleanValue();
  }

  int integer() throws IOException {
    return (int) whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  /** Reads a whole number, also where another program has spelt it 10.0 or 1e3. */
  long whole(long min, long max) throws IOException {
    expect(parser.currentToken().isNumeric(), "a whole number");
    long value;
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      value = parser.getLongValue();
    } else {
      try {
        value = new BigDecimal(parser.getText()).longValueExact();
      } catch (ArithmeticException | NumberFormatException e) {
        throw unexpected("a whole number from " + min + " to " + max);
      }
    }
    return Limits.range("the number", value, min, max);
  }

  double number() throws IOException {
    expect(parser.currentToken().isNumeric(), "a number");
    // Parsing the text keeps the sign of -0.
    double value = Double.parseDouble(parser.getText().replace("INF", "Infinity"));
    expect(Double.isFinite(value), "a finite number");
    return value;
  }

  Instant time() throws IOException {
    try {
      // Other programs put a space before the time, and leave the offset's colon out.
      String iso = text().replace(' ', 'T').replaceFirst("([+-][0-9]{2})([0-9]{2})$", "$1:$2");
      Instant time = OffsetDateTime.parse(iso).toInstant();
      Untrusted.seconds(time.getEpochSecond());
      return time;
    } catch (DateTimeException e) {
      throw unexpected("a time such as 2024-05-01T18:30:00Z");
    }
  }

  byte[] base64() throws IOException {
    try {
      return Base64.getDecoder().decode(text());
    } catch (IllegalArgumentException e) {
      throw unexpected("Base64");
    }
  }

  byte[] anyValue() throws IOException {
    return FileFormat.compactValue(parser);
  }

  /** A key that is not known may be a typing mistake, so ignoring it could lose data. */
  static WorldStoreException unknownKey(String known) {
    return new WorldStoreException.Invalid("the key is unknown; the keys here are " + known);
  }

  /** Returns the line and the path that the parser has reached, such as {@code edits[3].x}. */
  String where() {
    String path = parser.getParsingContext().pathAsPointer().toString();
    path = path.replaceAll("/([0-9]+)(?=/|$)", "[$1]").replace('/', '.').replaceFirst("^\\.", "");
    return "line "
        + parser.currentLocation().getLineNr()
        + (path.isEmpty() ? "" : ", at " + shortened(path, 200));
  }

  private void expect(boolean found, String what) throws IOException {
    if (!found) {
      throw unexpected(what);
    }
  }

  private WorldStoreException unexpected(String what) throws IOException {
    String quote = parser.hasToken(JsonToken.VALUE_STRING) ? "\"" : "";
    return new WorldStoreException.Invalid(
        "expected " + what + ", not " + quote + shortened(parser.getText(), LONGEST_QUOTE) + quote);
  }

  private static String shortened(String text, int length) {
    return text.length() > length ? text.substring(0, length) + "..." : text;
  }
}
