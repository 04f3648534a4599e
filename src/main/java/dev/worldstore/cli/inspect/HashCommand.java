package dev.worldstore.cli.inspect;

import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldArgument;
import dev.worldstore.cli.output.Report;
import dev.worldstore.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "hash",
    description = {
      "Print the hash of a world's blocks, records and operations.",
      "Equal contents give an equal hash, whatever ids or batching produced them."
    })
public final class HashCommand extends Subcommand {
  @Mixin WorldArgument world;
  @Mixin Report report;

  @Override
  protected void run(Terminal terminal) {
    try (World opened = world.address().openReadOnly(terminal)) {
      WorldInfo info = opened.info();
      report
          .add("world", world.text)
          .add("revision", info.revision())
          .add("content_hash", info.contentHash());
      report.print(terminal, info.contentHash());
    }
  }
}
