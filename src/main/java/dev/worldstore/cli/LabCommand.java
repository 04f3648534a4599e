package dev.worldstore.cli;

import dev.worldstore.WorldStoreException;
import dev.worldstore.lab.Lab;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lab",
    description = {
      "Look into a folder of saves with a browser.",
      "It serves this machine only, changes no world, and runs until Ctrl+C."
    })
final class LabCommand extends Subcommand {
  private static final int USUAL_PORT = 7420;

  @Parameters(index = "0", paramLabel = "DIR", description = "The folder that holds the slots.")
  Path folder;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for any (default: 7420, or any if that is taken).")
  @Nullable Integer port;

  @Override
  void run(Terminal terminal) throws IOException, InterruptedException {
    if (port != null && (port < 0 || port > 65_535)) {
      throw wrongUsage("--port must be 0 to 65535");
    }
    if (!Files.isDirectory(folder)) {
      throw new BadInput(Text.quoted(folder.toString()) + " is no folder");
    }
    if (Files.isRegularFile(folder.resolve("world.db"))) {
      throw new BadInput(
          folder
              + " is one world; give the folder that holds it: "
              + folder.toRealPath().getParent());
    }
    JavaModules.require("jdk.httpserver", "lab");
    Lab lab = start();
    Runtime.getRuntime().addShutdownHook(new Thread(lab::close));
    try (lab) {
      terminal.println(lab.uri().toString());
      terminal.flush();
      terminal.note("Open this address in a browser. Ctrl+C stops the lab.");
      new CountDownLatch(1).await();
    }
  }

  private Lab start() throws IOException {
    try {
      return new Lab(folder, port == null ? USUAL_PORT : port, new Conventions());
    } catch (BindException e) {
      if (port != null) {
        throw new BadInput("Port " + port + " cannot be used: " + e.getMessage(), e);
      }
      return new Lab(folder, 0, new Conventions());
    }
  }

  static final class Conventions implements Lab.Conventions {
    @Override
    public String csvLine(List<? extends @Nullable Object> values) {
      return CsvTable.line(values);
    }

    @Override
    public String shellWord(String word) {
      return Text.shellWord(word);
    }

    @Override
    public Instant time(String text) {
      try {
        return Times.moment(text, Instant.now());
      } catch (BadInput e) {
        throw new WorldStoreException.Invalid(String.valueOf(e.getMessage()), e);
      }
    }
  }
}
