package dev.worldstore.cli.output;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON array with an object a row. A repeated column name gets a suffix: x, x_2. */
public final class JsonTable implements Table {
  private final Terminal terminal;
  private final List<String> keys = new ArrayList<>();
  private boolean empty = true;

  public JsonTable(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    for (String column : columns) {
      String key = column;
      for (int n = 2; keys.contains(key); n++) {
        key = column + "_" + n;
      }
      keys.add(key);
    }
  }

  @Override
  public void row(List<? extends @Nullable Object> values) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Object value = values.get(i);
      object.put(keys.get(i), value instanceof byte[] ? Text.of(value) : value);
    }
    terminal.print((empty ? "[\n  " : ",\n  ") + Json.printable(Json.ONE_LINE, object));
    empty = false;
  }

  @Override
  public void finish() {
    terminal.print(empty ? "[]\n" : "\n]\n");
  }
}
