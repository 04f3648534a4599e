package dev.worldstore.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.cli.output.AlignedTable;
import dev.worldstore.cli.output.CsvTable;
import dev.worldstore.cli.output.JsonTable;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutputTest {
  private static final String HOSTILE = "a\u001b[2J\u009b\u202eb\r";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, true);

  @Test
  void csvGuardsFormulasAndLeavesNumbersAlone() {
    Table table = new CsvTable(terminal, List.of("=h", "b", "c"));
    table.add(-3L, "-1.5e3", null);
    table.add("=1+1", "-2+3", " @x");
    table.add("a,\"b\"\nc", "x;=1", new byte[] {1, -1});

    assertThat(printed(table))
        .isEqualTo("'=h,b,c\n-3,-1.5e3,\n'=1+1,'-2+3,' @x\n\"a,\"\"b\"\"\nc\",\"x;=1\",01ff\n");
  }

  @Test
  void everyFormatWritesNumbersWithoutAnExponent() {
    for (TableFormat.Format format : TableFormat.Format.values()) {
      Table table = new TableFormat().start(terminal, List.of("a", "b", "c"), format);
      table.add(12345678.5, -3e7, 0.00001);
      assertThat(printed(table))
          .contains("12345678.5", "-30000000.0", "0.00001")
          .doesNotContain("E", "'");
      out.getBuffer().setLength(0);
    }
    assertThat(
            Stream.of(1e300, 1e-300, -0.0, 2.5f, 3e7f, new BigDecimal("1E-7"), 1 / 0.0)
                .map(Text::of))
        .containsExactly(
            "1.0E300", "1.0E-300", "-0.0", "2.5", "30000000.0", "0.0000001", "Infinity");
  }

  @Test
  void theFormulaGuardComesOffAgain() {
    assertThat(List.of("=1", "'=1", "''@a", "'quoted'", "-5", "'-5", "-bob-"))
        .allSatisfy(
            text ->
                assertThat(Text.withoutFormulaGuard(Text.withFormulaGuard(text))).isEqualTo(text));
  }

  @Test
  void controlCharactersNeverReachTheTerminal() {
    for (TableFormat.Format format : TableFormat.Format.values()) {
      Table table = new TableFormat().start(terminal, List.of(HOSTILE), format);
      table.add(HOSTILE);
      table.finish();
    }
    new Report().add("name", HOSTILE).print(terminal);
    terminal.note(HOSTILE);
    terminal.flush();

    assertThat(out + "" + err)
        .doesNotContain("\u001b", "\u009b", "\u202e", "\r")
        .contains("name  a\\u001b[2J\\u009b\\u202eb\\r\n");
  }

  @Test
  void jsonKeepsTextsTypesAndRepeatedColumns() throws IOException {
    Table table = new JsonTable(terminal, List.of("x", "x", "y", "z"));
    table.add(HOSTILE, Long.MIN_VALUE, null, 0.5);

    JsonNode row = new ObjectMapper().readTree(printed(table)).get(0);
    assertThat(row.get("x").textValue()).isEqualTo(HOSTILE);
    assertThat(row.get("x_2").longValue()).isEqualTo(Long.MIN_VALUE);
    assertThat(row.get("y").isNull()).isTrue();
    assertThat(row.get("z").doubleValue()).isEqualTo(0.5);
  }

  @Test
  void alignedTablesPutNumbersRightAndStreamLongResults() {
    Table table = new AlignedTable(terminal, List.of("block", "n"));
    table.add("石", 1000);
    for (int i = 0; i < 600; i++) {
      table.add("air", i);
    }
    terminal.flush();

    assertThat(out.toString()).startsWith("block     n\n-----  ----\n石     1000\nair       0\n");
    assertThat(out.toString()).endsWith("air     599\n").isEqualTo(printed(table));
  }

  @Test
  void aProgressBarAppearsOnTheErrorStreamAndIsClearedAgain() throws InterruptedException {
    try (Progress progress = terminal.progress("Working", 200)) {
      progress.advanceTo(100);
      for (int i = 0; i < 1200 && !err.toString().contains("50%"); i++) {
        Thread.sleep(50);
      }
    }
    terminal.flush();

    assertThat(err.toString()).contains("Working", "50%").matches("(?s).*\r +\r");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();

    assertThat(Main.run(new Terminal(InputStream.nullInputStream(), closed, err, false), "--help"))
        .isEqualTo(1);
    assertThat(err.toString()).isEqualTo("worldstore: Stream closed\n");
  }

  private String printed(Table table) {
    table.finish();
    terminal.flush();
    return out.toString();
  }
}
