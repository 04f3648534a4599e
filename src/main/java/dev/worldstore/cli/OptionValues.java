package dev.worldstore.cli;

import dev.worldstore.Box;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Coordinates;
import dev.worldstore.cli.input.Dimension;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Text;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, and refuses a bad one in words that name no Java type. */
final class OptionValues {
  private OptionValues() {}

  /** Takes effect for the commands that {@code root} already has. */
  static void register(CommandLine root) {
    root.setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(int.class, converter(Coordinates::wholeNumber))
        .registerConverter(Integer.class, converter(Coordinates::wholeNumber))
        .registerConverter(long.class, converter(OptionValues::count))
        .registerConverter(Long.class, converter(OptionValues::count))
        .registerConverter(Box.class, converter(Coordinates::box))
        .registerConverter(Dimension.class, converter(Dimension::parse))
        .registerConverter(Path.class, converter(WorldAddress::onDisk))
        .registerConverter(Duration.class, converter(Times::duration))
        .registerConverter(Instant.class, converter(text -> Times.moment(text, Instant.now())))
        .registerConverter(ZoneId.class, converter(OptionValues::zone))
        .registerConverter(Charset.class, converter(OptionValues::charset));
  }

  private static long count(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new BadInput(Text.quoted(text) + " is not a whole number of 0 or more");
    }
    return Long.parseLong(text);
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new BadInput(Text.quoted(text) + " is no time zone, such as Europe/Paris or +02:00", e);
    }
  }

  private static Charset charset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new BadInput(Text.quoted(text) + " is no encoding, such as windows-1251", e);
    }
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (BadInput e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
