package dev.worldstore.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the JSON of a record type holds its items. A stack is an object in the list that has a name
 * and a whole count above 0; anything else there is no stack.
 *
 * @param list the list's field, with dots between the fields of nested objects
 * @param item the field of a stack that names its item
 * @param count the field of a stack that counts it
 */
public record StackLayout(String list, String item, String count) {
  private static final String FIELD = "[\\p{L}\\p{N}_$@:-]{1,64}";
  private static final Pattern NAME = Pattern.compile(FIELD);
  private static final Pattern PATH = Pattern.compile(FIELD + "(\\." + FIELD + "){0,7}");

  /** Apart, so that a world without stacks does not load Jackson. */
  private static final class Parsers {
    static final JsonFactory JSON = JsonFactories.builder().build();
  }

  public StackLayout {
    if (!PATH.matcher(list).matches()
        || !NAME.matcher(item).matches()
        || !NAME.matcher(count).matches()
        || item.equals(count)) {
      throw new WorldStoreException.Invalid(
          "Stacks need a list such as 'stacks' or 'bag.stacks', and two different fields of a stack, not "
              + List.of(list, item, count));
    }
  }

  /** Returns whether a name can be an item's: every database can store and index it. */
  public static boolean isItemName(String name) {
    return !name.isEmpty()
        && name.length() <= Limits.ID_CHARS
        && name.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }

  /** Returns whether two records have the same bytes for their lists. It parses neither. */
  public boolean sameStacks(@Nullable StoredRecord a, @Nullable StoredRecord b) {
    byte[] first = json(a);
    byte[] second = json(b);
    byte[] path = list.getBytes(UTF_8);
    int inFirst = JsonScan.find(first, path);
    int inSecond = JsonScan.find(second, path);
    if (inFirst < 0 || inSecond < 0) {
      return inFirst == inSecond;
    }
    int length = JsonScan.endOfValue(first, inFirst) - inFirst;
    return inSecond + length <= second.length
        && Arrays.equals(first, inFirst, inFirst + length, second, inSecond, inSecond + length);
  }

  /** Returns how many of each item a record holds, by stored name. */
  public Map<String, Long> counts(@Nullable StoredRecord record) {
    return counts(json(record));
  }

  /** As the other, for a record's JSON. */
  public Map<String, Long> counts(byte[] json) {
    Map<String, Long> counts = new HashMap<>();
    int start = JsonScan.find(json, list.getBytes(UTF_8));
    if (start < 0 || json[start] != '[') {
      return counts;
    }
    try (JsonParser parser = Parsers.JSON.createParser(json, start, json.length - start)) {
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
          addStack(parser, counts);
        } else {
          parser.skipChildren();
        }
      }
      return counts;
    } catch (IOException notJson) {
      // No record may fail a batch, whatever was done to its row.
      return Map.of();
    }
  }

  private void addStack(JsonParser parser, Map<String, Long> counts) throws IOException {
    String name = "";
    long number = 0;
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      boolean whole =
          value == JsonToken.VALUE_NUMBER_INT
              && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
      if (field.equals(item) && (whole || value == JsonToken.VALUE_STRING)) {
        name = parser.getText();
      } else if (field.equals(count) && whole) {
        number = parser.getLongValue();
      }
      parser.skipChildren();
    }
    if (number > 0 && isItemName(name)) {
      counts.merge(name, number, Long::sum);
    }
  }

  private static byte[] json(@Nullable StoredRecord record) {
    return record != null && record.isJson() ? record.value() : new byte[0];
  }
}
