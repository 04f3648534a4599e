package dev.worldstore.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.cli.Main;
import dev.worldstore.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs the command line in this JVM. Arguments are passed as their {@code toString()}. */
public final class Cli {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Cli() {}

  public static Outcome run(Object... args) {
    return runWithInput("", args);
  }

  public static Outcome runWithInput(String input, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false);
    int exitCode =
        Main.run(terminal, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Outcome(exitCode, out.toString(), err.toString());
  }

  /** Runs a command that must succeed, with {@code --json} added, and parses its output. */
  public static JsonNode json(Object... args) {
    Object[] withFlag = Arrays.copyOf(args, args.length + 1, Object[].class);
    withFlag[args.length] = "--json";
    String output = run(withFlag).successfulOutput();
    try {
      return JSON.readTree(output);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + output, e);
    }
  }
}
