package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks of values that hold none of the game's objects. */
final class ScalarChecks {
  /** The holders that JSON's null loads as when it is empty, so that they cannot be null. */
  static final Map<Class<?>, Supplier<Object>> EMPTY =
      Map.of(
          Optional.class, Optional::empty,
          OptionalInt.class, OptionalInt::empty,
          OptionalLong.class, OptionalLong::empty,
          OptionalDouble.class, OptionalDouble::empty,
          AtomicReference.class, AtomicReference::new);

  private static final Set<Class<?>> EXACT =
      Set.of(
          String.class,
          UUID.class,
          Instant.class,
          Duration.class,
          Period.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          ZoneId.class,
          ZoneOffset.class,
          Year.class,
          YearMonth.class,
          MonthDay.class);

  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          URI.class,
          URL.class,
          Class.class);

  private static final Set<Class<?>> MUTABLE =
      Set.of(
          BitSet.class,
          AtomicBoolean.class,
          AtomicInteger.class,
          AtomicLong.class,
          AtomicIntegerArray.class,
          AtomicLongArray.class,
          LongAdder.class,
          DoubleAdder.class,
          Date.class,
          StringBuilder.class);

  /** The parser takes numbers of up to 1,000 digits, and this many bits make about 900. */
  private static final int SAFE_BITS = 3000;

  private static final int SAFE_SCALE = 100_000;

  private ScalarChecks() {}

  /** Returns whether every value of a declared type comes back. */
  static boolean isAlwaysExact(Class<?> type) {
    return ClassUtil.primitiveType(type) != null || type.isEnum() || EXACT.contains(type);
  }

  /** Returns whether the JDK chooses among classes of its own for the values of a type. */
  static boolean hidesItsClasses(Class<?> type) {
    return type == ZoneId.class
        || type == Path.class
        || type == java.nio.charset.Charset.class
        || type == java.util.TimeZone.class
        || type == java.net.InetAddress.class
        || type == Map.Entry.class;
  }

  /** Returns the check of a class whose values are known to come back, or null. */
  static Place.@Nullable Check of(Class<?> type) {
    if (isAlwaysExact(type) || IMMUTABLE.contains(type) || ZoneId.class.isAssignableFrom(type)) {
      return Place.Check.NONE;
    } else if (MUTABLE.contains(type)) {
      return (value, walk) -> walk.requireUnshared(value);
    }
    return type == BigInteger.class || type == BigDecimal.class ? ScalarChecks::checkSize : null;
  }

  private static void checkSize(Object number, Walk walk) {
    if (number instanceof BigDecimal decimal
        ? decimal.precision() > SAFE_BITS / 4 || Math.abs((long) decimal.scale()) > SAFE_SCALE
        : ((BigInteger) number).bitLength() > SAFE_BITS) {
      walk.requireReadBack();
    }
  }

  /**
   * Returns the check of a class where Object or Number is declared, or null if JSON never loads as
   * that class. A whole number loads as the smallest of Integer, Long and BigInteger that holds it.
   */
  static Place.@Nullable Check untyped(Class<?> type) {
    if (type == String.class || type == Boolean.class || type == Integer.class) {
      return Place.Check.NONE;
    } else if (type != Long.class && type != BigInteger.class && type != Double.class) {
      return null;
    }
    return (value, walk) -> {
      boolean changes;
      if (value instanceof BigInteger whole) {
        checkSize(whole, walk);
        changes = whole.bitLength() < Long.SIZE;
      } else {
        changes =
            value instanceof Long whole
                ? whole == whole.intValue()
                : !Double.isFinite((Double) value);
      }
      if (changes) {
        throw new Refusal(
            "is the " + type.getSimpleName() + " " + value + ", which would load as another class",
            "Declare it as " + type.getSimpleName());
      }
    };
  }

  /** Returns a check for the JDK's other classes: each value is written, read and compared. */
  static Place.Check roundTrip(ObjectMapper mapper, JavaType type) {
    return (value, walk) -> {
      Object back;
      try {
        back = mapper.readValue(mapper.writeValueAsBytes(value), type);
      } catch (IOException | RuntimeException e) {
        throw Places.opaque(value.getClass(), e);
      }
      if (!value.equals(back)) {
        throw Places.opaque(value.getClass(), null);
      }
    };
  }
}
