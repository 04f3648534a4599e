package dev.worldstore.cli.input;

import org.jspecify.annotations.Nullable;

/** A mistake in what the user gave. The message is all that they see. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInput(String message) {
    super(message);
  }

  public BadInput(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
