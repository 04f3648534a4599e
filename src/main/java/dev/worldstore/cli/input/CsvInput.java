package dev.worldstore.cli.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.worldstore.cli.output.Text;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a table as people save it: any usual encoding, separator, line end, letter
 * case and column order, with title lines and empty rows. Each error names the file and the line.
 */
public final class CsvInput {
  public static final String ENCODING_HELP =
      "The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.";

  private static final int HEADER_SEARCH_BYTES = 1 << 16;
  private static final int MAX_ROW_CHARS = 1 << 20;

  // The parser accepts a quote that is never closed, and with it swallows the rest of the file. So
  // this row is appended: it arrives as a row of its own only if every quote was closed.
  private static final String LAST_ROW = "\0end of the table\0";

  private final String file;
  private final CsvEncoding encoding;
  private final CsvHeader header;
  private final Iterator<CsvRecord> records;
  private final List<String> columns;
  private List<String> cells = List.of();
  private long line;
  private long nextLine;

  /** Reads up to the header. The caller closes the stream. */
  public CsvInput(InputStream in, String file, @Nullable Charset charset, List<String> required)
      throws IOException {
    byte[] start = in.readNBytes(HEADER_SEARCH_BYTES);
    this.file = file;
    this.encoding = new CsvEncoding(start, charset);
    Charset splitting = encoding.forSplitting();
    this.header = CsvHeader.find(file, new String(start, splitting), required, encoding);
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), in);
    BufferedReader text =
        new BufferedReader(new Terminated(new InputStreamReader(whole, splitting)));
    text.mark(1);
    if (text.read() != '\ufeff') {
      text.reset();
    }
    for (int i = 0; i < header.linesAbove(); i++) {
      text.readLine();
    }
    this.nextLine = header.linesAbove() + 1L;
    this.records =
        CsvReader.builder()
            .fieldSeparator(header.separator())
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .trimWhitespacesAroundQuotes(true)
            .maxBufferSize(MAX_ROW_CHARS)
            .build(
                CsvRecordHandler.of(
                    limits -> limits.maxFieldSize(MAX_ROW_CHARS).maxRecordSize(MAX_ROW_CHARS)),
                text)
            .iterator();
    readRecord();
    this.columns = names();
    // The search for the header is more lenient about quotes than the parser.
    if (!columns.containsAll(required)) {
      throw error("a quote in the header is misplaced");
    }
  }

  /** Returns a column's index, or -1 if the file has none of that name. */
  public int column(String name) {
    if (Collections.frequency(columns, name) > 1) {
      throw errorAt(header.linesAbove() + 1L, "the header names the column " + name + " twice");
    }
    return columns.indexOf(name);
  }

  public List<String> columnsOtherThan(List<String> known) {
    return columns.stream().filter(name -> !name.isEmpty() && !known.contains(name)).toList();
  }

  /** Moves to the next row with something in it; returns false at the end. */
  public boolean next() {
    while (readRecord()) {
      int used = cells.size();
      while (used > 0 && encoding.decodeLeniently(cells.get(used - 1)).isEmpty()) {
        used--;
      }
      if (used > columns.size()) {
        throw error(
            "it has %s cells and the header %s; a value that holds '%s' needs quotes"
                .formatted(used, columns.size(), header.separator()));
      }
      boolean codeFence = used == 1 && cells.get(0).equals("```");
      if (used > 0 && !codeFence && !isHeaderAgain()) {
        return true;
      }
    }
    return false;
  }

  /** Returns a cell of the row; empty if there is no such cell or column. */
  public String text(int column) {
    if (column < 0 || column >= cells.size()) {
      return "";
    }
    try {
      return Text.withoutFormulaGuard(encoding.decode(cells.get(column)));
    } catch (BadInput e) {
      throw error(columns.get(column) + " " + e.getMessage());
    }
  }

  /** Returns the value of a cell that must not be empty. */
  public <T> T value(int column, Function<String, T> parser) {
    String text = text(column);
    if (text.isEmpty()) {
      throw error(columns.get(column) + " is empty");
    }
    try {
      return parser.apply(text);
    } catch (BadInput e) {
      throw error(columns.get(column) + " " + e.getMessage());
    }
  }

  /** Returns the value of a cell, or {@code absent} if it is empty or there is no such column. */
  public <T> T value(int column, Function<String, T> parser, T absent) {
    return text(column).isEmpty() ? absent : value(column, parser);
  }

  public long line() {
    return line;
  }

  public boolean guessedWesternEncoding() {
    return encoding.guessedWestern();
  }

  public BadInput error(String problem) {
    return errorAt(line, problem);
  }

  BadInput errorAt(long line, String problem) {
    return new BadInput(file + ", line " + line + ": " + problem);
  }

  private boolean readRecord() {
    line = nextLine;
    try {
      cells = records.next().getFields();
    } catch (CsvParseException e) {
      throw error(
          "a quote is misplaced or never closed, or the row is longer than "
              + MAX_ROW_CHARS
              + " characters");
    }
    String last = cells.get(cells.size() - 1);
    if (last.endsWith("\n" + LAST_ROW)) {
      throw error("a quote is never closed");
    }
    nextLine++;
    for (String cell : cells) {
      if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
        nextLine += (cell + ".").lines().count() - 1;
      }
    }
    return !last.equals(LAST_ROW) || records.hasNext();
  }

  private List<String> names() {
    return cells.stream().map(cell -> CsvHeader.columnName(cell, encoding)).toList();
  }

  /** Files that were joined end to end repeat their header. */
  private boolean isHeaderAgain() {
    return encoding.decodeLeniently(cells.get(0)).equalsIgnoreCase(columns.get(0))
        && names().equals(columns);
  }

  /** A text, and then {@link #LAST_ROW}. */
  private static final class Terminated extends Reader {
    private final Reader text;
    private final Reader end = new StringReader("\n" + LAST_ROW);

    Terminated(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = text.read(buffer, offset, length);
      return count < 0 ? end.read(buffer, offset, length) : count;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
