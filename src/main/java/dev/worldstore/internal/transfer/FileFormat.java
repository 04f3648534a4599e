package dev.worldstore.internal.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.worldstore.Seed;
import dev.worldstore.WorldSpec;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.JsonFactories;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;

/** What the writer and the reader of the JSON file share. */
final class FileFormat {
  static final int VERSION = 1;

  /** The metadata that the file has as its spec. */
  static final Set<String> SPEC_KEYS =
      Set.copyOf(MetaKeys.of(WorldSpec.of(Seed.of(0), "any", 1)).keySet());

  /** The levels around a record's value: the file, the list of records, and the record. */
  private static final int DEPTH_OF_A_VALUE = 3;

  private static final int LONGEST_TEXT = Limits.RECORD_BYTES / 3 * 4 + 8;

  /**
   * Reads the file, and forgives what people type. NaN is read so that it can be refused by name.
   */
  static final JsonFactory LENIENT =
      JsonFactories.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.JSON_DEPTH + DEPTH_OF_A_VALUE)
                  .maxStringLength(LONGEST_TEXT)
                  .build())
          .build();

  /** Writes the file, and reads and writes records' values. */
  static final JsonFactory STRICT =
      JsonFactories.builder()
          // The JDK's own digits differ between releases.
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
          .build();

  private FileFormat() {}

  /** Returns the value at the parser, with no white space and its numbers as they were spelt. */
  static byte[] compactValue(JsonParser in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = STRICT.createGenerator(bytes)) {
      do {
        if (!in.currentToken().isNumeric()) {
          out.copyCurrentEvent(in);
        } else if (Character.isDigit(in.getText().charAt(in.getTextLength() - 1))) {
          out.writeNumber(in.getText());
        } else {
          throw new WorldStoreException.Invalid(in.getText() + " is no JSON number");
        }
        Limits.range(
            "A record's size in bytes",
            (long) bytes.size() + out.getOutputBuffered(),
            0,
            Limits.RECORD_BYTES);
      } while (!out.getOutputContext().inRoot() && in.nextToken() != null);
    }
    return bytes.toByteArray();
  }
}
