package dev.worldstore.cli.input;

import dev.worldstore.Box;
import dev.worldstore.cli.output.Text;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Reads coordinates as people and spreadsheets write them. */
public final class Coordinates {
  private static final int MAX_LENGTH = 40;
  private static final Pattern ONE_MARK = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([ ,.'])\\d{3}(\\1\\d{3})*");

  private Coordinates() {}

  /** Reads {@code X1,Y1,Z1,X2,Y2,Z2}: two opposite corners in dimension 0, both included. */
  public static Box box(String text) {
    String[] parts = text.split(",", -1);
    if (parts.length != 6) {
      throw new BadInput(Text.quoted(text) + " is not six numbers X1,Y1,Z1,X2,Y2,Z2");
    }
    int[] n = Arrays.stream(parts).map(String::strip).mapToInt(Coordinates::wholeNumber).toArray();
    return Box.of(n[0], n[1], n[2], n[3], n[4], n[5]);
  }

  /** Reads 12, 12.0, 1.2E1 or 1 200; but 1.200 could be either of two numbers, and is refused. */
  public static int wholeNumber(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException notPlain) {
      return spelledOtherwise(text);
    }
  }

  private static int spelledOtherwise(String text) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).replace('\u2212', '-');
    if (plain.length() > MAX_LENGTH) {
      throw new BadInput(Text.quoted(text) + " is not a whole number");
    }
    if (ONE_MARK.matcher(plain).matches()) {
      throw new BadInput(
          Text.quoted(text)
              + " is ambiguous: write a whole number, without decimals or thousands separators");
    }
    plain =
        GROUPED.matcher(plain).matches() ? plain.replaceAll("[ ,.']", "") : plain.replace(',', '.');
    try {
      BigDecimal number = new BigDecimal(plain);
      if (number.stripTrailingZeros().scale() <= 0) {
        return number.intValueExact();
      }
    } catch (ArithmeticException e) {
      throw new BadInput(Text.quoted(text) + " lies outside -2147483648 to 2147483647", e);
    } catch (NumberFormatException e) {
      throw new BadInput(Text.quoted(text) + " is not a whole number", e);
    }
    throw new BadInput(Text.quoted(text) + " is not a whole number");
  }
}
