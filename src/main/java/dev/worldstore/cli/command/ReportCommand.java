package dev.worldstore.cli.command;

import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** A command whose result is a report about its WORLD. The report starts with the world's name. */
public abstract class ReportCommand extends WorldCommand {
  @Mixin protected Report report;

  @Override
  public final boolean execute(Terminal terminal) throws IOException, InterruptedException {
    report.add("world", worldName);
    return super.execute(terminal);
  }
}
