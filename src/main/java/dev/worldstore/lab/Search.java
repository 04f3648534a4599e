package dev.worldstore.lab;

import java.text.Normalizer;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Text that an admin looks for. Letter case and the spaces around it do not matter. */
final class Search {
  private static final int MAX_CHARS = 255;

  private final String text;

  Search(String typed) {
    if (typed.length() > MAX_CHARS) {
      throw new HttpError(400, "A search takes at most " + MAX_CHARS + " characters");
    }
    text = typed.replaceAll("(?U)^\\s+|\\s+$", "");
  }

  String text() {
    return text;
  }

  boolean isIn(String name) {
    return folded(name).contains(folded(text));
  }

  /** Returns an SQL condition: a column holds the text. */
  String within(String column) {
    return matching(column, "*");
  }

  /** Returns an SQL condition: a column is the text, and no more. */
  String equalTo(String column) {
    return matching(column, "");
  }

  /** Returns an SQL condition for opaque bytes, in which only ASCII letters have a case. */
  String withinBytes(String column) {
    return "instr(CAST(lower(%s) AS BLOB), CAST(lower(%s) AS BLOB))"
        .formatted(column, Queries.literal(text));
  }

  /** SQLite's LIKE and lower know only ASCII, so each letter becomes a set of its cases. */
  private String matching(String column, String around) {
    return Stream.of(Normalizer.Form.NFC, Normalizer.Form.NFD)
        .map(form -> Normalizer.normalize(text, form))
        .distinct()
        .map(form -> form.codePoints().mapToObj(Search::anyCase).collect(Collectors.joining()))
        .map(pattern -> column + " GLOB " + Queries.literal(around + pattern + around))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private static String anyCase(int c) {
    int upper = Character.toUpperCase(c);
    int[] cases = IntStream.of(c, upper, Character.toLowerCase(upper)).distinct().toArray();
    String letters = new String(cases, 0, cases.length);
    return cases.length > 1 || "*?[".contains(letters) ? "[" + letters + "]" : letters;
  }

  private static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
