package dev.worldstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.text.Normalizer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A world's seed: the text as typed, and its 64-bit value. Seeds of one value are equal. A plain
 * value.
 */
public final class Seed {
  private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9]+");
  private static final int MAX_LENGTH = 1024;

  private final String text;
  private final long value;

  private Seed(String text, long value) {
    this.text = text;
    this.value = value;
  }

  /**
   * Reads a seed as a player types it, ignoring white space at both ends. A decimal number that
   * fits a {@code long} is its own value. Other text is hashed, the same way in every release:
   * 64-bit FNV-1a over the UTF-8 bytes of its NFC form.
   *
   * @throws WorldStoreException.Invalid if the text is blank or over 1,024 characters
   */
  public static Seed parse(String text) {
    String stripped = text.strip();
    if (stripped.isEmpty() || text.length() > MAX_LENGTH) {
      throw new WorldStoreException.Invalid(
          "A seed is 1 to 1,024 characters and not blank; Seed.random() picks one");
    }
    return new Seed(text, valueOf(stripped));
  }

  /** Returns the seed with this value. */
  public static Seed of(long value) {
    return new Seed(Long.toString(value), value);
  }

  /** Returns a new, random seed. */
  public static Seed random() {
    return of(ThreadLocalRandom.current().nextLong());
  }

  private static long valueOf(String text) {
    if (NUMBER.matcher(text).matches()) {
      BigInteger number = new BigInteger(text);
      if (number.bitLength() < Long.SIZE) {
        return number.longValue();
      }
    }
    long hash = 0xcbf29ce484222325L;
    for (byte b : Normalizer.normalize(text, Normalizer.Form.NFC).getBytes(UTF_8)) {
      hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  /** Returns the seed as it was typed. */
  public String text() {
    return text;
  }

  /** Returns the 64-bit value. */
  public long value() {
    return value;
  }

  /** Returns the value if it fits an {@code int}, else the exclusive or of its two halves. */
  public int value32() {
    return value == (int) value ? (int) value : (int) (value ^ (value >>> 32));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Seed seed && seed.value == value;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(value);
  }

  @Override
  public String toString() {
    return text.equals(Long.toString(value)) ? text : text + " (" + value + ")";
  }
}
