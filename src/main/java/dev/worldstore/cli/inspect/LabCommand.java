package dev.worldstore.cli.inspect;

import dev.worldstore.Archive;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import dev.worldstore.lab.Lab;
import java.io.IOException;
import java.net.BindException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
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
public final class LabCommand extends Subcommand {
  private static final int USUAL_PORT = 7420;

  @Parameters(index = "0", paramLabel = "DIR", description = "The folder that holds the slots.")
  Path folder;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for any (default: 7420, or any if that is taken).")
  @Nullable Integer port;

  @Option(
      names = "--archive",
      paramLabel = "SLOT=URI",
      description = "Also show a world's archive, which is a URI or a folder; may be repeated.")
  Map<String, String> archives = new LinkedHashMap<>();

  @Override
  protected void run(Terminal terminal) throws IOException, InterruptedException {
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
    Map<String, URI> uris = new LinkedHashMap<>();
    archives.forEach((slot, archive) -> uris.put(slot, WorldAddress.archiveUri(archive)));
    // An address that is no archive's, or that holds a secret, is refused before a page shows it.
    uris.values().forEach(Archive::at);
    try {
      return new Lab(folder, port == null ? USUAL_PORT : port, uris);
    } catch (BindException e) {
      if (port != null) {
        throw new BadInput("Port " + port + " cannot be used: " + e.getMessage(), e);
      }
      return new Lab(folder, 0, uris);
    }
  }
}
