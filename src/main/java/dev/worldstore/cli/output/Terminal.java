package dev.worldstore.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.regex.Pattern;

/** A command's standard streams: results go to the output, all else to the error stream. */
@SuppressWarnings("SystemConsoleNull") // Only JDK 22 to 24 have a console without a terminal.
public final class Terminal {
  /** Finds the password in a database's URL, which a message about wrong usage may repeat. */
  private static final Pattern PASSWORD =
      Pattern.compile("(?i)(?<=password=)[^&\\s]+|(?<=://)\\S+(?=@)");

  private final InputStream in;
  private final Writer out;
  private final PrintWriter err;
  private final boolean interactive;
  private int statusLength;

  /** {@code interactive} says that a person watches {@code err}, so a line can be redrawn. */
  public Terminal(InputStream in, Writer out, Writer err, boolean interactive) {
    this.in = in;
    this.out = new BufferedWriter(out, 1 << 16);
    this.err = new PrintWriter(err);
    this.interactive = interactive;
  }

  public static Terminal ofProcess() {
    Console console = System.console();
    Charset charset = console == null ? UTF_8 : console.charset();
    String interactive = System.getProperty("worldstore.interactive", "" + (console != null));
    // System.out would hide a full disk or a closed pipe.
    return new Terminal(
        System.in,
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), charset),
        new OutputStreamWriter(System.err, charset),
        Boolean.parseBoolean(interactive));
  }

  public InputStream in() {
    return in;
  }

  public boolean interactive() {
    return interactive;
  }

  /** Returns whether results appear on the screen too, where they would run into a progress bar. */
  public boolean showsResults() {
    return interactive && System.console() != null;
  }

  /** Writes a line of the result, with its control characters made visible. */
  public void println(String line) {
    print(Text.printable(line) + "\n");
  }

  /** Writes text that is known to be harmless. */
  public void print(String text) {
    try {
      out.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a line to the error stream, with its control characters made visible. Any thread. */
  public synchronized void note(String line) {
    showStatus("");
    err.print(
        Text.printable(PASSWORD.matcher(line).replaceAll("***").replace("\t", "    ")) + "\n");
    err.flush();
  }

  /** Starts a progress bar, which shows only if the work takes long. The total may be unknown. */
  public Progress progress(String task, long total) {
    return new Progress(this, task, total);
  }

  /** Redraws the last line of an interactive error stream; an empty text clears it. */
  synchronized void showStatus(String status) {
    if (!status.isEmpty() || statusLength > 0) {
      err.print("\r" + status + " ".repeat(Math.max(0, statusLength - status.length())) + "\r");
      err.flush();
      statusLength = status.length();
    }
  }
}
