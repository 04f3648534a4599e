package dev.worldstore.internal.record;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches a value being written for what might not read back: a class that no earlier value held,
 * or a name or number that may be too long for the parser. Reading every value back would double
 * the cost of a put.
 */
final class Novelties extends JsonGeneratorDelegate {
  /** The parser counts bytes, of which an escaped character takes six. */
  private static final int SAFE_NAME_CHARS = StreamReadConstraints.DEFAULT_MAX_NAME_LEN / 6;

  private final Set<Class<?>> known;
  private final List<Class<?>> classes = new ArrayList<>();
  private boolean mayBeTooLong;

  Novelties(JsonGenerator out, Set<Class<?>> known) {
    super(out, false);
    this.known = known;
  }

  boolean any() {
    return mayBeTooLong || !classes.isEmpty();
  }

  List<Class<?>> classes() {
    return classes;
  }

  void note(@Nullable Object value) {
    if (value != null && !known.contains(value.getClass()) && !classes.contains(value.getClass())) {
      classes.add(value.getClass());
    }
  }

  @Override
  public void writeStartObject(@Nullable Object value) throws IOException {
    note(value);
    super.writeStartObject(value);
  }

  @Override
  public void writeFieldName(String name) throws IOException {
    mayBeTooLong |= name.length() > SAFE_NAME_CHARS;
    super.writeFieldName(name);
  }

  @Override
  public void writeNumber(BigInteger number) throws IOException {
    mayBeTooLong = true;
    super.writeNumber(number);
  }

  @Override
  public void writeNumber(BigDecimal number) throws IOException {
    mayBeTooLong = true;
    super.writeNumber(number);
  }
}
