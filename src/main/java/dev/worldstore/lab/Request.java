package dev.worldstore.lab;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Json;
import java.io.IOException;
import java.time.Instant;

/** The checked parameters of a question. */
final class Request {
  private static final int MAX_BYTES = 1 << 20;

  private final JsonNode body;

  private Request(JsonNode body) {
    this.body = body;
  }

  static Request read(HttpExchange exchange) throws IOException {
    // No other site can send this type without asking first, and none is told yes.
    String type = exchange.getRequestHeaders().getFirst("Content-Type");
    if (type == null || !type.startsWith("application/json")) {
      throw new HttpError(415, "A request must be application/json");
    }
    byte[] bytes = exchange.getRequestBody().readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new HttpError(413, "A request takes at most 1 MiB");
    }
    try {
      return new Request(Json.MAPPER.readTree(bytes));
    } catch (JsonProcessingException e) {
      throw new HttpError(400, "The request is not JSON: " + e.getOriginalMessage());
    }
  }

  boolean has(String name) {
    return body.hasNonNull(name);
  }

  String slot() {
    return text("slot");
  }

  String text(String name) {
    if (!body.path(name).isTextual()) {
      throw new HttpError(400, name + " must be text");
    }
    return body.path(name).asText();
  }

  String text(String name, String absent) {
    return has(name) ? text(name) : absent;
  }

  boolean flag(String name) {
    return body.path(name).asBoolean();
  }

  Search search(String name) {
    return new Search(text(name, ""));
  }

  /** Reads whichever of a box, an actor and two times are given. The actor is as it was typed. */
  History.Filter filter() {
    History.Filter filter = has("box") ? History.Filter.all().in(box()) : History.Filter.all();
    filter = has("actor") ? filter.by(text("actor")) : filter;
    filter = has("since") ? filter.since(time("since")) : filter;
    return has("until") ? filter.until(Times.end(text("until"), Instant.now())) : filter;
  }

  Instant time(String name) {
    return Times.moment(text(name), Instant.now());
  }

  int integer(String name) {
    return (int) number(name, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  long number(String name, long min, long max) {
    return number(body.path(name), name, min, max);
  }

  long revision(long absent) {
    return has("revision") ? number("revision", 0, Long.MAX_VALUE) : absent;
  }

  /** Reads one of an enum's constants, in any letter case. */
  <E extends Enum<E>> E choice(String name, Class<E> type) {
    for (E constant : type.getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(text(name))) {
        return constant;
      }
    }
    throw new HttpError(400, "There is no such " + name);
  }

  Box box() {
    return new Box(
        side("dimension"),
        side("minX"),
        side("minY"),
        side("minZ"),
        side("maxX"),
        side("maxY"),
        side("maxZ"));
  }

  private int side(String name) {
    return (int) number(body.path("box").path(name), name, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private static long number(JsonNode value, String name, long min, long max) {
    boolean whole = value.isIntegralNumber() && value.canConvertToLong();
    if (!whole || value.asLong() < min || value.asLong() > max) {
      throw new HttpError(400, name + " must be a whole number from " + min + " to " + max);
    }
    return value.asLong();
  }
}
