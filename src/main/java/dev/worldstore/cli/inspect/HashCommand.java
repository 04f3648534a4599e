package dev.worldstore.cli.inspect;

import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.output.Terminal;
import picocli.CommandLine.Command;

@Command(
    name = "hash",
    description = {
      "Print the hash of a world's blocks, records and operations.",
      "Equal contents give an equal hash, whatever ids or batching produced them."
    })
public final class HashCommand extends ReportCommand {
  @Override
  protected void run(Terminal terminal) {
    try (World opened = world().openReadOnly(terminal)) {
      WorldInfo info = opened.info();
      report.add("revision", info.revision()).add("content_hash", info.contentHash());
      report.print(terminal, info.contentHash());
    }
  }
}
