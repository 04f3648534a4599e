package dev.worldstore.cli;

import org.jspecify.annotations.Nullable;

/** A mistake in what the user gave. The message is all that they see. */
final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadInput(String message) {
    super(message);
  }

  BadInput(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
