package dev.worldstore.lab;

/** A request that gets no answer but its HTTP status and a sentence. */
final class HttpError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  HttpError(int status, String message) {
    super(message);
    this.status = status;
  }

  int status() {
    return status;
  }
}
