package dev.worldstore.cli.input;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Where a table begins, below any title lines.
 *
 * @param linesAbove the number of lines before the header
 * @param separator what stands between its cells
 */
record CsvHeader(int linesAbove, char separator) {
  private static final int MAX_LINES_ABOVE = 100;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** Finds the first line that names all the required columns. */
  static CsvHeader find(String file, String start, List<String> required, CsvEncoding encoding) {
    List<String> lines = start.lines().limit(MAX_LINES_ABOVE + 1).toList();
    List<String> fewestMissing = required;
    int closestLine = 0;
    for (int i = 0; i < lines.size(); i++) {
      for (char separator : SEPARATORS) {
        List<String> names =
            Arrays.stream(lines.get(i).split(Pattern.quote(String.valueOf(separator)), -1))
                .map(cell -> columnName(cell.replace("\"", ""), encoding))
                .toList();
        List<String> missing = required.stream().filter(name -> !names.contains(name)).toList();
        if (missing.isEmpty()) {
          return new CsvHeader(i, separator);
        } else if (missing.size() < fewestMissing.size()) {
          fewestMissing = missing;
          closestLine = i + 1;
        }
      }
    }
    String need = "it needs a header line with the columns " + String.join(", ", required);
    if (start.startsWith("PK\3\4")) {
      throw new BadInput(file + " is a workbook or a zip file: save the table as CSV");
    } else if (start.replace("\ufeff", "").isBlank()) {
      throw new BadInput(file + " is empty: " + need);
    } else if (closestLine == 0) {
      throw new BadInput(file + " has no header: " + need + ", between commas, semicolons or tabs");
    }
    throw new BadInput(
        "%s, line %s: the header lacks %s: %s"
            .formatted(file, closestLine, String.join(", ", fewestMissing), need));
  }

  static String columnName(String cell, CsvEncoding encoding) {
    return encoding.decodeLeniently(cell).toLowerCase(Locale.ROOT);
  }
}
