package dev.worldstore.cli.slots;

import dev.worldstore.Saves;
import dev.worldstore.Slot;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List the worlds of a saves folder, damaged ones too.")
public final class ListCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of(
          "slot", "state", "display_name", "seed", "revision", "bytes", "last_played", "problem");

  @Parameters(
      paramLabel = "DIR",
      description = "The folder that holds the slots, or a database's URL.")
  String folder;

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) {
    List<Slot> slots =
        WorldAddress.isDatabase(folder) ? Saves.inDatabase(folder).list() : inFolder(terminal);
    Table table = format.start(terminal, COLUMNS);
    for (Slot slot : slots) {
      Optional<WorldInfo> info = slot.info();
      table.add(
          slot.id(),
          slot.state().name().toLowerCase(Locale.ROOT),
          info.map(WorldInfo::displayName).orElse(null),
          info.map(known -> known.spec().seed().text()).orElse(null),
          info.map(WorldInfo::revision).orElse(null),
          info.map(WorldInfo::bytes).orElse(null),
          info.map(known -> known.lastPlayed().truncatedTo(ChronoUnit.SECONDS)).orElse(null),
          slot.problem().isEmpty() ? null : slot.problem());
    }
    table.finish();
  }

  private List<Slot> inFolder(Terminal terminal) {
    Path path = Path.of(folder);
    if (!Files.isDirectory(path)) {
      throw new BadInput(folder + (Files.exists(path) ? ": not a folder" : ": no such folder"));
    }
    List<Slot> slots = Saves.in(path).list();
    if (slots.isEmpty() && Files.exists(path.resolve("world.db"))) {
      terminal.note("worldstore: " + folder + " is itself a world; 'worldstore info' shows it");
    }
    return slots;
  }
}
