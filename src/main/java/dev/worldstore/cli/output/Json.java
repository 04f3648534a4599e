package dev.worldstore.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;

/** How the command line and the lab have Jackson write JSON. */
public final class Json {
  public static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(new JavaTimeModule())
          .registerModule(new SimpleModule().addSerializer(Double.class, new PlainDouble()))
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

  static final ObjectWriter ONE_LINE = MAPPER.writer();
  static final ObjectWriter INDENTED = MAPPER.writer(new Indented());

  /** Jackson's usual layout, but with no space before a colon, and the same on every system. */
  private static final class Indented extends DefaultPrettyPrinter {
    private static final long serialVersionUID = 1;

    Indented() {
      indentObjectsWith(new DefaultIndenter("  ", "\n"));
    }

    @Override
    public Indented createInstance() {
      return new Indented();
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(": ");
    }
  }

  /** Writes a number with the same digits as a table does. */
  private static final class PlainDouble extends JsonSerializer<Double> {
    @Override
    public void serialize(Double value, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      if (Double.isFinite(value)) {
        out.writeNumber(Text.of(value));
      } else {
        out.writeNumber(value);
      }
    }
  }

  private Json() {}

  /** Also escapes the characters that JSON allows but a terminal would obey. */
  static String printable(ObjectWriter writer, Object value) {
    try {
      return Text.printable(writer.writeValueAsString(value), "\n");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
