package dev.worldstore.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
  private static final List<String> ROWS = List.of("1 café", "-2 log[a=1,b=2]");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,block\n1,café\n-2,\"log[a=1,b=2]\"\n",
        "\ufeffx,block\r\n1,café\r\n-2,\"log[a=1,b=2]\"",
        "\ufeff\"x\",\"block\"\r\"1\",\"café\"\r\"-2\",\"log[a=1,b=2]\"\r",
        "Block;X\ncafé;1,0\nlog[a=1,b=2];\u22122\n;\n;\n",
        "note\tx\tblock\n\t1\tcafe\u0301\n\t-2\t\"log[a=1,b=2]\"\n",
        "sep=|\nx|block\n1|café\n-2|log[a=1,b=2]\n",
        "My 5\" builds; x, and more\n\n X , BLOCK ,\n1, café\u00a0,\n  \n\n-2, \"log[a=1,b=2]\" ,\n",
        "```csv\nx,block\n1,café\nx,block\n-2,\"log[a=1,b=2]\"\n```\n",
        "x,block,note\n1,café,\"two\nlines\"\n-2,\"log[a=1,b=2]\"\n"
      })
  void readsTablesAsPeopleSaveThem(String text) throws IOException {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      assertThat(read(text.getBytes(charset), null)).as("%s", charset).isEqualTo(ROWS);
    }
  }

  @Test
  void readsWesternExcelButDoesNotGuessOtherCodePages() throws IOException {
    Charset cyrillic = Charset.forName("windows-1251");
    byte[] russian = "x,block\n1,a\n2,камень\n".getBytes(cyrillic);

    // A statistical detector takes these for Greek, Cyrillic, Chinese and Hebrew.
    for (String name : List.of("Größe", "ação", "Þór", "ää öö")) {
      assertThat(read(("x,block\n1," + name).getBytes("windows-1252"), null))
          .containsExactly("1 " + name);
    }
    assertThat(read(russian, cyrillic)).containsExactly("1 a", "2 камень");
    assertThatThrownBy(() -> read(russian, null)).hasMessageContainingAll("line 3", "--encoding");
  }

  @Test
  void onlyPaddingIsTakenOffAName() throws IOException {
    assertThat(read("x,block\n1, \u001b[1ma b\0\0\n".getBytes(UTF_8), null))
        .containsExactly("1 \u001b[1ma b");
  }

  @Test
  void linesAreCountedAsAnEditorDoes() {
    assertRefused(
        "title\r\n\r\nx,block\r\n1,\"a\r\nb\"\r\n\r\n?,c\r\n", "f.csv, line 7: x '?' is not");
  }

  @Test
  void anOpenQuoteCannotSwallowRows() {
    assertRefused("x,block,note\n1,a,ok\n2,b,\"oops\n3,c,\n", "line 3: a quote");
    assertRefused("x,block\n1,\"a\n2,\"b\"\n", "line 2: a quote");
    assertRefused("x,block\n1,a\n2,\"" + "b\n".repeat(1 << 20), "line 3: a quote");
  }

  @Test
  void faultsNameTheirCause() {
    assertRefused("", "is empty");
    assertRefused("1,stone\n", "has no header");
    assertRefused("title\nx,name\n1,stone\n", "line 2: the header lacks block");
    assertRefused("x,block,X\n", "line 1: the header names the column x twice");
    assertRefused("x,block\n1,log[a=1,b=2]\n", "line 2: it has 3 cells and the header 2");
    assertRefused("x,block\n1\n", "line 2: block is empty");
    assertRefused("PK\3\4rest of a workbook", "save the table as CSV");
    assertRefused("x,block\n1," + "b".repeat(1 << 21), "line 2", "1048576");
  }

  private static void assertRefused(String text, String... message) {
    assertThatThrownBy(() -> read(text.getBytes(UTF_8), null))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll(message);
  }

  private static List<String> read(byte[] bytes, Charset charset) throws IOException {
    CsvInput csv =
        new CsvInput(new ByteArrayInputStream(bytes), "f.csv", charset, List.of("x", "block"));
    int x = csv.column("x");
    int block = csv.column("block");
    List<String> rows = new ArrayList<>();
    while (csv.next()) {
      rows.add(csv.value(x, Coordinates::wholeNumber) + " " + csv.value(block, text -> text));
    }
    return rows;
  }
}
