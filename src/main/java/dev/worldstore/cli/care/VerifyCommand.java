package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description = {
      "Check a world's structure, checksums, references, journal and hash.",
      "WORLD may also be a backup's file, or an archive's URI.",
      "It changes nothing, works beside a running game, and exits 1 on any damage."
    })
public final class VerifyCommand extends ReportCommand {
  @Override
  protected void run(Terminal terminal) {
    boolean archive = WorldAddress.isArchive(worldName);
    Care.Report found = archive ? WorldAddress.archive(worldName).verify() : world().verify();
    report
        .add("sound", found.isSound(), "state", "damaged")
        .add("revision", found.revision().isPresent() ? found.revision().getAsLong() : null);
    DamageReport.add(report, Optional.of(found));
    if (found.isSound()) {
      report.print(terminal, found.summary());
      return;
    }
    report.print(terminal);
    terminal.flush();
    terminal.note(
        "worldstore: " + (archive ? "the archive is damaged. " + found.summary() : advice()));
    markFailed();
  }

  /** An archive's folder looks like a slot that has lost its files, and must not be repaired. */
  private String advice() {
    String repair =
        "the world is damaged; try: worldstore repair " + Text.shellWord(world().name());
    if (WorldAddress.isDatabase(worldName)) {
      return repair;
    }
    Path folder = WorldAddress.folder(worldName);
    boolean mayBeArchive =
        Files.isDirectory(folder)
            && Stream.of("world.db", "world.mark").map(folder::resolve).noneMatch(Files::exists);
    return mayBeArchive
        ? "if this is an archive, name it by its URI: worldstore verify "
            + Text.shellWord(folder.toUri().toString())
            + "; otherwise "
            + repair
        : repair;
  }
}
