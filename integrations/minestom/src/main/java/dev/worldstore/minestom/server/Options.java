package dev.worldstore.minestom.server;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The server's arguments. */
record Options(Path world, InetAddress address, int port, Set<String> operators) {
  static final String USAGE =
      """
      Usage: server [WORLD] [--address IP] [--port N] [--operator NAME]...
        WORLD       A slot's folder, made if it is missing. Default: saves/minestom
        --address   Default: 127.0.0.1. Nobody's name is checked, so open it only to friends
        --port      Default: 25565; 0 takes any free one
        --operator  May use /rollback. Default: everyone on loopback, else nobody\
      """;

  static Options parse(String... args) {
    Path world = null;
    InetAddress address = InetAddress.getLoopbackAddress();
    int port = 25565;
    Set<String> operators = new HashSet<>();
    for (int i = 0; i < args.length; i++) {
      switch (args[i]) {
        case "--address" -> address = InetAddress.ofLiteral(value(args, ++i));
        case "--port" -> port = port(value(args, ++i));
        case "--operator" -> operators.add(value(args, ++i));
        default -> {
          if (world != null || args[i].startsWith("-")) {
            throw new IllegalArgumentException("Unexpected argument: " + args[i]);
          }
          world = Path.of(args[i]);
        }
      }
    }
    return new Options(
        world == null ? Path.of("saves", "minestom") : world, address, port, operators);
  }

  boolean isOperator(String name) {
    return operators.isEmpty() ? address.isLoopbackAddress() : operators.contains(name);
  }

  private static String value(String[] args, int index) {
    if (index == args.length) {
      throw new IllegalArgumentException(args[index - 1] + " needs a value");
    }
    return args[index];
  }

  private static int port(String text) {
    if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
      throw new IllegalArgumentException("A port is 0 to 65535, not " + text);
    }
    return Integer.parseInt(text);
  }
}
