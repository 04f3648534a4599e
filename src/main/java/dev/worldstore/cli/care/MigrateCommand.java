package dev.worldstore.cli.care;

import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.UpgradeProgress;
import dev.worldstore.UpgradeProgress.Stage;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.command.WorldAddress;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Table;
import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "migrate",
    description = {
      "Upgrade a world, or each world of a saves folder, to today's format.",
      "A world is backed up first, and is left as it is if anything fails."
    })
public final class MigrateCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("slot", "result", "from_format", "to_format", "backup", "problem");
  private static final List<Stage> STAGES = List.of(Stage.MIGRATE, Stage.VERIFY, Stage.BACK_UP);

  @Parameters(paramLabel = "WORLD|DIR", description = "A slot's folder, or a folder of slots.")
  String target;

  @Option(names = "--dry-run", description = "Migrate and verify a copy, and change nothing.")
  boolean dryRun;

  @Mixin TableFormat format;

  @Override
  protected void run(Terminal terminal) {
    List<WorldAddress> worlds = worlds();
    Table table = format.start(terminal, COLUMNS);
    for (WorldAddress world : worlds) {
      try {
        SlotCare.Upgrade done = upgrade(world, terminal);
        boolean current = done.fromFormat() == done.toFormat();
        table.add(
            world.slot(),
            current ? "current" : dryRun ? "would_upgrade" : "upgraded",
            done.fromFormat(),
            done.toFormat(),
            done.backup().map(Care.Backup::name).orElse(null),
            null);
      } catch (WorldStoreException e) {
        markFailed();
        terminal.note("worldstore: " + e.getMessage());
        table.add(world.slot(), "failed", null, null, null, e.getMessage());
      }
    }
    table.finish();
  }

  private List<WorldAddress> worlds() {
    if (WorldAddress.isDatabase(target)) {
      throw new BadInput("migrate is for worlds in folders, not for a database");
    }
    Path folder = Path.of(target);
    if (!target.isEmpty()
        && Files.isDirectory(folder)
        && !Files.exists(folder.resolve("world.db"))) {
      Saves saves = Saves.in(folder);
      List<WorldAddress> slots =
          saves.list().stream().map(slot -> new WorldAddress(saves, slot.id(), slot.id())).toList();
      if (slots.isEmpty()) {
        throw new BadInput(target + " has no world.db, and holds no worlds");
      }
      return slots;
    }
    WorldAddress world = WorldAddress.parse(target);
    if (!world.exists()) {
      throw new BadInput(target + ": no such world or saves folder");
    }
    return List.of(world);
  }

  private SlotCare.Upgrade upgrade(WorldAddress world, Terminal terminal) {
    SlotCare care = world.care();
    int stages = STAGES.size() - (dryRun ? 1 : 0);
    try (Progress bar = terminal.progress("Migrating " + world.slot(), 100L * stages)) {
      UpgradeProgress progress =
          (stage, done, total) ->
              bar.advanceTo(100L * STAGES.indexOf(stage) + 100 * done / Math.max(1, total));
      return dryRun ? care.rehearseUpgrade(progress) : care.upgrade(progress);
    }
  }
}
