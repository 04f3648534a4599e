package dev.worldstore.lab;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.worldstore.cli.output.Json;

/** A whole answer. It is made before any of it is sent, so a slow client holds no read open. */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
record Reply(int status, String type, byte[] body) {

  static Reply json(int status, Object value) {
    try {
      return new Reply(status, "application/json", Json.MAPPER.writeValueAsBytes(value));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
