package dev.worldstore.cli;

import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Turns a failure into a sentence. Only a fault of the program itself gets a stack trace. */
final class Failures {
  static final boolean DEBUG = System.getenv("WORLDSTORE_DEBUG") != null;

  private Failures() {}

  static void explain(Terminal terminal, Throwable thrown) {
    Throwable failure =
        thrown instanceof UncheckedIOException ? Objects.requireNonNull(thrown.getCause()) : thrown;
    if (failure instanceof IOException && "Broken pipe".equals(failure.getMessage())) {
      return; // The reader, such as `head`, has seen enough.
    }
    boolean foreseen =
        failure instanceof BadInput
            || failure instanceof WorldStoreException
            || failure instanceof IOException
            || failure instanceof InvalidPathException
            || failure instanceof OutOfMemoryError;
    terminal.note("worldstore: " + (foreseen ? describe(failure) : "internal error"));
    if (DEBUG || !foreseen) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      trace.toString().lines().forEach(terminal::note);
    }
  }

  private static String describe(Throwable failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    if (failure instanceof NoSuchFileException) {
      return message + ": no such file or folder";
    } else if (failure instanceof AccessDeniedException) {
      return message + ": permission denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return message + ": already exists";
    } else if (failure instanceof NotDirectoryException) {
      return message + ": not a folder";
    } else if (failure instanceof OutOfMemoryError) {
      return "out of memory; WORLDSTORE_OPTS=-Xmx4g, for instance, gives it more";
    }
    return message;
  }
}
