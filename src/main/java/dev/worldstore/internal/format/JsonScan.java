package dev.worldstore.internal.format;

import java.util.Arrays;

/** Finds a field in JSON by its bytes alone, which is several times quicker than a parser. */
final class JsonScan {
  private JsonScan() {}

  /** Returns where the value of a path such as {@code bag.stacks} starts, or -1. */
  static int find(byte[] json, byte[] path) {
    int at = skipBlanks(json, 0);
    for (int from = 0, to = 0; at >= 0 && to <= path.length; to++) {
      if (to == path.length || path[to] == '.') {
        at = field(json, at, path, from, to);
        from = to + 1;
      }
    }
    return at < json.length ? at : -1;
  }

  private static int field(byte[] json, int object, byte[] path, int from, int to) {
    if (object >= json.length || json[object] != '{') {
      return -1;
    }
    for (int at = skipBlanks(json, object + 1); at < json.length && json[at] == '"'; ) {
      int end = endOfText(json, at);
      int value = skipBlanks(json, end);
      if (end - at - 2 == to - from && Arrays.equals(json, at + 1, end - 1, path, from, to)) {
        return value;
      }
      at = skipBlanks(json, endOfValue(json, value));
    }
    return -1;
  }

  /** Returns the place after the value that starts at a place. */
  static int endOfValue(byte[] json, int start) {
    int depth = 0;
    for (int at = start; at < json.length; at++) {
      byte next = json[at];
      if (next == '"') {
        at = endOfText(json, at) - 1;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        if (--depth <= 0) {
          return at + 1 + depth;
        }
      } else if (next == ',' && depth == 0) {
        return at;
      }
    }
    return json.length;
  }

  private static int endOfText(byte[] json, int quote) {
    for (int at = quote + 1; at < json.length; at += json[at] == '\\' ? 2 : 1) {
      if (json[at] == '"') {
        return at + 1;
      }
    }
    return json.length;
  }

  /** Skips white space, commas and colons. */
  private static int skipBlanks(byte[] json, int start) {
    int at = start;
    while (at < json.length && (json[at] <= ' ' || json[at] == ',' || json[at] == ':')) {
      at++;
    }
    return at;
  }
}
