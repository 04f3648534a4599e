package dev.worldstore.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.Box;
import dev.worldstore.cli.Main;
import dev.worldstore.cli.output.Json;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.testing.Cli;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The command {@code lab} on a thread, and a client that sends exactly the bytes it is given. */
final class RunningLab implements AutoCloseable {
  @SuppressWarnings("ArrayRecordComponent")
  record Response(int status, String headers, byte[] body) {
    JsonNode json() throws IOException {
      return Json.MAPPER.readTree(body);
    }
  }

  private final Thread thread;
  private final URI uri;

  RunningLab(Path folder, String... options) {
    StringWriter out = new StringWriter();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), out, new StringWriter(), false);
    String[] words =
        Stream.concat(Stream.of("lab", folder.toString(), "--port", "0"), Stream.of(options))
            .toArray(String[]::new);
    thread = new Thread(() -> Main.run(terminal, words));
    thread.start();
    Worlds.eventually(() -> out.toString().endsWith("\n"));
    uri = URI.create(out.toString().strip());
  }

  URI uri() {
    return uri;
  }

  /** Sends a request line such as {@code GET /}, and headers of which each ends its line. */
  Response send(String line, String headers, String body) throws IOException {
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      int length = body.getBytes(UTF_8).length;
      String head = line + " HTTP/1.1\r\nConnection: close\r\nContent-Length: " + length + "\r\n";
      socket.getOutputStream().write((head + headers + "\r\n" + body).getBytes(UTF_8));
      byte[] all = socket.getInputStream().readAllBytes();
      String answer = new String(all, UTF_8).split("\r\n\r\n", 2)[0];
      return new Response(
          Integer.parseInt(answer.substring(9, 12)),
          answer,
          Arrays.copyOfRange(all, answer.length() + 4, all.length));
    }
  }

  Response get(String path) throws IOException {
    return send("GET " + path, "Host: " + uri.getAuthority() + "\r\n", "");
  }

  /** Posts names and values in turn. The slot is {@code w} unless they name another. */
  Response post(String route, Object... parameters) throws IOException {
    Map<Object, Object> body = new HashMap<>(Map.of("slot", "w"));
    for (int i = 0; i < parameters.length; i += 2) {
      body.put(parameters[i], parameters[i + 1]);
    }
    String headers = "Host: localhost\r\nContent-Type: application/json\r\n";
    return send("POST /api/" + route, headers, Json.MAPPER.writeValueAsString(body));
  }

  JsonNode ask(String route, Object... parameters) throws IOException {
    Response response = post(route, parameters);
    assertThat(response.status).as(new String(response.body, UTF_8)).isEqualTo(200);
    return response.json();
  }

  String refusal(int status, String route, Object... parameters) throws IOException {
    Response response = post(route, parameters);
    assertThat(response.status).as(new String(response.body, UTF_8)).isEqualTo(status);
    return response.json().get("error").asText();
  }

  /** Returns the JSON of a picture by block. A revision of null is the present. */
  JsonNode picture(Box box, Long revision) throws IOException {
    Response response =
        post("picture", "box", box, "step", 1, "colouring", "block", "revision", revision);
    assertThat(response.status).isEqualTo(200);
    int length = ByteBuffer.wrap(response.body).order(ByteOrder.LITTLE_ENDIAN).getInt();
    return Json.MAPPER.readTree(response.body, 4, length);
  }

  /** Has a shell split a command that the lab offers, and runs it. */
  static String run(JsonNode command) throws IOException {
    String script = "worldstore() { printf '%s\\0' \"$@\"; }; " + command.asText();
    byte[] words = new ProcessBuilder("bash", "-c", script).start().getInputStream().readAllBytes();
    return Cli.run((Object[]) new String(words, UTF_8).split("\0")).successfulOutput();
  }

  @Override
  public void close() {
    thread.interrupt();
    Worlds.eventually(() -> !thread.isAlive());
  }
}
