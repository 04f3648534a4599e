package dev.worldstore.cli.output;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command's result as named values: a mixin that brings {@code --json}. */
public final class Report {
  @Option(names = "--json", order = 1000, description = "Print the report as one JSON object.")
  public boolean json;

  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private final Map<String, List<String>> shown = new LinkedHashMap<>();

  /**
   * Adds a value under a {@code snake_case} key. For people, a map or collection takes a line an
   * item, and null or an empty one is left out.
   */
  public Report add(String key, @Nullable Object value) {
    List<String> lines = new ArrayList<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((name, item) -> lines.add(name + ": " + Text.of(item)));
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> lines.add(Text.of(item)));
    } else if (value != null) {
      lines.add(Text.of(value));
    }
    values.put(key, value);
    shown.put(key.replace('_', ' '), lines);
    return this;
  }

  /** Adds a value that people see under another label and in other words. */
  public Report add(String key, @Nullable Object value, String label, String text) {
    values.put(key, value);
    shown.put(label, List.of(text));
    return this;
  }

  /** Adds items that are objects in JSON, and a line each for people. */
  public <T> Report add(
      String key, List<T> items, Function<T, Map<String, ?>> fields, Function<T, String> line) {
    return add(key, items.stream().map(json ? fields : line).toList());
  }

  public void print(Terminal terminal) {
    if (json) {
      terminal.print(Json.printable(Json.INDENTED, values) + "\n");
      return;
    }
    shown.values().removeIf(lines -> String.join("", lines).isEmpty());
    int width = shown.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    shown.forEach(
        (label, lines) -> {
          for (int i = 0; i < lines.size(); i++) {
            String start = i == 0 ? label : "";
            terminal.println(start + " ".repeat(width - start.length()) + lines.get(i));
          }
        });
  }

  /** Prints the values as JSON, or else this one sentence in their place. */
  public void print(Terminal terminal, String sentence) {
    if (json) {
      print(terminal);
    } else {
      terminal.println(sentence);
    }
  }
}
