package dev.worldstore.cli.slots;

import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldSpec;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.input.Times;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;

@Command(name = "info", description = "Show a world's metadata and sizes.")
public final class InfoCommand extends ReportCommand {
  private static final String GAME_PREFIX = "game:";

  @Override
  protected void run(Terminal terminal) {
    try (World opened = world().openReadOnly(terminal)) {
      WorldInfo info = opened.info();
      WorldSpec spec = info.spec();
      report
          .add("slot", opened.slot())
          .add("display_name", info.displayName())
          .add("world_id", info.id())
          .add("seed", spec.seed().text())
          .add("seed_64", Long.toString(spec.seed().value()))
          .add("generator", spec.generator())
          .add("generator_version", spec.generatorVersion())
          .add("generator_settings", spec.settings())
          .add("format_version", info.formatVersion())
          .add("created", info.created())
          .add("last_played", info.lastPlayed())
          .add("last_saved", info.lastSaved())
          .add(
              "play_time_seconds",
              info.playTime().toSeconds(),
              "play time",
              Times.format(info.playTime()));
      addProperties(info);
      report
          .add("revision", info.revision())
          .add("content_hash", info.contentHash())
          .add("edits", info.edits())
          .add("edited_chunks", info.editedChunks())
          .add("stored_chunks", info.storedChunks())
          .add("records", info.records())
          .add("operations", info.operations())
          .add("bytes", info.bytes(), "size", Text.size(info.bytes()))
          .print(terminal);
    }
  }

  private void addProperties(WorldInfo info) {
    SortedMap<String, String> metadata = info.metadata();
    for (Property<String> property :
        List.of(Property.PLAYER_NAME, Property.GAME_MODE, Property.DIFFICULTY)) {
      report.add(property.key(), metadata.get(property.key()));
    }
    report.add("spawn", info.get(Property.SPAWN).map(InfoCommand::fields).orElse(null));
    SortedMap<String, String> own = new TreeMap<>();
    metadata.forEach(
        (key, value) -> {
          if (key.startsWith(GAME_PREFIX)) {
            own.put(key.substring(GAME_PREFIX.length()), value);
          }
        });
    report.add("properties", own);
  }

  private static SortedMap<String, Number> fields(Position at) {
    return new TreeMap<>(
        Map.of("dimension", at.dimension(), "x", at.x(), "y", at.y(), "z", at.z()));
  }
}
