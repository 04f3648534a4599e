package dev.worldstore.cli.input;

import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The bytes of a file, a pipe or standard input ({@code -}), with a progress bar over them. */
public final class CsvSource extends FilterInputStream {
  private final String name;
  private final Progress progress;
  private long bytesRead;

  private CsvSource(InputStream in, String name, Progress progress) {
    super(in);
    this.name = name;
    this.progress = progress;
  }

  public static CsvSource open(Terminal terminal, String file, String task) throws IOException {
    if (file.equals("-")) {
      return new CsvSource(
          terminal.in(), "standard input", terminal.progress(task, Progress.UNKNOWN));
    }
    Path path = Path.of(file);
    if (Files.isDirectory(path)) {
      throw new BadInput(Text.quoted(file) + " is a folder, not a CSV file");
    }
    long size = Files.isRegularFile(path) ? Files.size(path) : Progress.UNKNOWN;
    return new CsvSource(Files.newInputStream(path), file, terminal.progress(task, size));
  }

  public String name() {
    return name;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    bytesRead += Math.max(0, count);
    progress.advanceTo(bytesRead);
    return count;
  }

  /** The stream of {@link Files#newInputStream} would ask a named pipe for its position. */
  @Override
  public int available() {
    return 0;
  }

  public void hideProgress() {
    progress.close();
  }

  @Override
  public void close() throws IOException {
    progress.close();
    super.close();
  }
}
