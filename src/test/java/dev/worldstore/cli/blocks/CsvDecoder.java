package dev.worldstore.cli.blocks;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.fuzz.Decoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/** The file of edits that {@code apply} checks. */
public final class CsvDecoder implements Decoder {
  @Override
  public List<byte[]> seeds() {
    return List.of(
        "x,y,z,block,actor,time\n1,-2,3.0,\"a,b\",al,2024-01-31T10:00:00+01:00\n".getBytes(UTF_8),
        "Edits\r\nBlock;X;Y;Z;time;dimension\r\nü;1 200;2;3;31.01.2024 1:02;nether\r\n"
            .getBytes(UTF_16),
        "x\ty\tz\tblock\ttime\n1\t2\t3\ts\t1700000000\n1\t2\t3\ts\t1/31/24 3:04 PM"
            .getBytes(UTF_8));
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input), new StringWriter(), new StringWriter(), false);
    try (EditSpool edits = new EditSpool()) {
      new EditFile().check(terminal, "-", edits);
      return true;
    } catch (BadInput refused) {
      return false;
    }
  }
}
