package dev.worldstore.internal.transfer;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import java.io.IOException;

/** Gives each entry of the two outer levels a line, so that the file suits diff and grep. */
final class LinePerItem extends MinimalPrettyPrinter {
  private static final long serialVersionUID = 1;
  private static final String[] NEW_LINE = {"\n", "\n  ", "\n    "};

  @Override
  public void beforeObjectEntries(JsonGenerator out) throws IOException {
    newLine(out, 0);
  }

  @Override
  public void beforeArrayValues(JsonGenerator out) throws IOException {
    newLine(out, 0);
  }

  @Override
  public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
    out.writeRaw(depth(out) < NEW_LINE.length ? ": " : ":");
  }

  @Override
  public void writeObjectEntrySeparator(JsonGenerator out) throws IOException {
    out.writeRaw(',');
    newLine(out, 0);
  }

  @Override
  public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
    writeObjectEntrySeparator(out);
  }

  @Override
  public void writeEndObject(JsonGenerator out, int entries) throws IOException {
    end(out, entries, '}');
  }

  @Override
  public void writeEndArray(JsonGenerator out, int values) throws IOException {
    end(out, values, ']');
  }

  private static void end(JsonGenerator out, int entries, char bracket) throws IOException {
    if (entries > 0) {
      newLine(out, 1);
    }
    out.writeRaw(bracket);
  }

  /** Jackson 2.15 does not count the depth of what it writes. */
  private static int depth(JsonGenerator out) {
    int depth = 0;
    for (JsonStreamContext at = out.getOutputContext();
        !at.inRoot() && depth < NEW_LINE.length;
        at = at.getParent()) {
      depth++;
    }
    return depth;
  }

  private static void newLine(JsonGenerator out, int outdent) throws IOException {
    int depth = depth(out);
    if (depth < NEW_LINE.length) {
      out.writeRaw(NEW_LINE[depth - outdent]);
    }
  }
}
