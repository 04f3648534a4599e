package dev.worldstore.importer;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteArrayBinaryTag;
import net.kyori.adventure.nbt.ByteBinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.FloatBinaryTag;
import net.kyori.adventure.nbt.IntArrayBinaryTag;
import net.kyori.adventure.nbt.IntBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.LongArrayBinaryTag;
import net.kyori.adventure.nbt.LongBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import net.kyori.adventure.nbt.ShortBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import org.jspecify.annotations.Nullable;

/**
 * NBT as JSON's maps, lists, numbers and text, and back to equal NBT. An int is a number. The other
 * numbers and the arrays are text as Minecraft's commands write them: {@code 1b}, {@code 0.5f},
 * {@code [I;1,2]}. Text that could be taken for those has an apostrophe before it.
 */
final class NbtJson {
  private static final Pattern NUMBER =
      Pattern.compile("-?\\d+[bsL]|(-?(\\d+(\\.\\d+)?(E-?\\d+)?|Infinity)|NaN)[fd]");
  private static final Pattern ARRAY = Pattern.compile("\\[[BIL];[-\\d,]*]");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{4})");
  private static final String QUOTE = "'";

  private NbtJson() {}

  static Map<String, Object> toJson(CompoundBinaryTag tag) {
    Map<String, Object> json = new TreeMap<>();
    tag.forEach(entry -> json.put(quote(entry.getKey()), value(entry.getValue())));
    return json;
  }

  /** Throws {@link IllegalArgumentException} for a value that no tag can hold. */
  static CompoundBinaryTag toNbt(Map<?, ?> json) {
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder();
    json.forEach((key, value) -> tag.put(unquote(key.toString()), tag(value)));
    return tag.build();
  }

  /** Whether a world can hold the text: it has neither NUL nor half a surrogate pair. */
  static boolean isStorable(String text) {
    return text.codePoints().allMatch(NbtJson::isStorable);
  }

  private static boolean isStorable(int codePoint) {
    return codePoint != 0 && Character.getType(codePoint) != Character.SURROGATE;
  }

  private static Object value(BinaryTag tag) {
    if (tag instanceof CompoundBinaryTag compound) {
      return toJson(compound);
    } else if (tag instanceof ListBinaryTag list) {
      return list.stream().map(NbtJson::value).toList();
    } else if (tag instanceof StringBinaryTag text) {
      return quote(text.value());
    } else if (tag instanceof NumberBinaryTag number) {
      return number(number);
    } else if (tag instanceof ByteArrayBinaryTag bytes) {
      return array("B", IntStream.range(0, bytes.size()).mapToLong(bytes::get));
    } else if (tag instanceof IntArrayBinaryTag ints) {
      return array("I", ints.stream().asLongStream());
    } else if (tag instanceof LongArrayBinaryTag longs) {
      return array("L", longs.stream());
    }
    throw new IllegalArgumentException("a list holds end tags");
  }

  /** Jackson writes the fractions, because the JDK's digits differ between its releases. */
  private static Object number(NumberBinaryTag number) {
    if (number instanceof IntBinaryTag) {
      return number.intValue();
    } else if (number instanceof FloatBinaryTag) {
      return NumberOutput.toString(number.floatValue(), true) + "f";
    } else if (number instanceof DoubleBinaryTag) {
      return NumberOutput.toString(number.doubleValue(), true) + "d";
    }
    return number.longValue()
        + (number instanceof ByteBinaryTag ? "b" : number instanceof ShortBinaryTag ? "s" : "L");
  }

  private static String array(String type, LongStream values) {
    return values.mapToObj(Long::toString).collect(Collectors.joining(",", "[" + type + ";", "]"));
  }

  private static BinaryTag tag(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return toNbt(map);
    } else if (value instanceof List<?> list) {
      return Nbt.list(list.stream().map(NbtJson::tag).toList());
    } else if (value instanceof Number number && number.doubleValue() == number.intValue()) {
      return IntBinaryTag.intBinaryTag(number.intValue());
    } else if (value instanceof String text) {
      return NUMBER.matcher(text).matches()
          ? parseNumber(text)
          : ARRAY.matcher(text).matches()
              ? parseArray(text)
              : StringBinaryTag.stringBinaryTag(unquote(text));
    }
    throw new IllegalArgumentException(
        value
            + " is no NBT value; write numbers other than ints as text, such as \"1b\" or \"0.5d\"");
  }

  private static BinaryTag parseNumber(String text) {
    String digits = text.substring(0, text.length() - 1);
    return switch (text.charAt(digits.length())) {
      case 'b' -> ByteBinaryTag.byteBinaryTag(Byte.parseByte(digits));
      case 's' -> ShortBinaryTag.shortBinaryTag(Short.parseShort(digits));
      case 'L' -> LongBinaryTag.longBinaryTag(Long.parseLong(digits));
      case 'f' -> FloatBinaryTag.floatBinaryTag(Float.parseFloat(digits));
      default -> DoubleBinaryTag.doubleBinaryTag(Double.parseDouble(digits));
    };
  }

  private static BinaryTag parseArray(String text) {
    String inner = text.substring(3, text.length() - 1);
    List<String> values = inner.isEmpty() ? List.of() : List.of(inner.split(",", -1));
    if (text.charAt(1) == 'I') {
      return IntArrayBinaryTag.intArrayBinaryTag(
          values.stream().mapToInt(Integer::parseInt).toArray());
    } else if (text.charAt(1) == 'L') {
      return LongArrayBinaryTag.longArrayBinaryTag(
          values.stream().mapToLong(Long::parseLong).toArray());
    }
    ByteBuffer bytes = ByteBuffer.allocate(values.size());
    values.forEach(each -> bytes.put(Byte.parseByte(each)));
    return ByteArrayBinaryTag.byteArrayBinaryTag(bytes.array());
  }

  private static String quote(String text) {
    if (isStorable(text)
        && !text.startsWith(QUOTE)
        && !NUMBER.matcher(text).matches()
        && !ARRAY.matcher(text).matches()) {
      return text;
    }
    return text.codePoints()
        .mapToObj(
            c ->
                isStorable(c) && c != '%'
                    ? Character.toString(c)
                    : "%" + HexFormat.of().toHexDigits((char) c))
        .collect(Collectors.joining("", QUOTE, ""));
  }

  private static String unquote(String text) {
    if (!text.startsWith(QUOTE)) {
      return text;
    }
    return ESCAPE
        .matcher(text.substring(1))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(found.group(1)))));
  }
}
