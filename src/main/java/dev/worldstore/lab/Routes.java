package dev.worldstore.lab;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The questions that the page may ask, by name. */
final class Routes {
  /** Returns a {@link Reply}, or a value to be sent as JSON. */
  interface Route {
    Object answer(Request request) throws IOException;
  }

  private final SavesFolder slots;
  private final TimeLimit timeLimit;
  private final Map<String, Route> routes = new HashMap<>();

  Routes(SavesFolder slots, Map<String, URI> archives, TimeLimit timeLimit) {
    this.slots = slots;
    this.timeLimit = timeLimit;
    routes.put("slots", request -> slots.list());
    routes.put("slot", request -> slots.describe(request.slot()));
    BackupLists backups = new BackupLists(slots, archives);
    Health health = new Health(slots);
    routes.put("backups", request -> backups.own(request.slot()));
    routes.put("archive", request -> backups.archived(request.slot()));
    routes.put("verify", request -> health.verify(request.slot()));
    routes.put(
        "verify-archive",
        request -> health.verify(request.slot(), backups.archive(request.slot())));
    routes.put("drill", health::drill);
    reading("sizes", (world, request) -> Sizes.of(world));
    reading("thumbnail", (world, request) -> world.thumbnail().orElse(new byte[0]));
    reading("points", (world, request) -> new Points(slots).of(world));
    reading("start", (world, request) -> Start.of(world, request, onDamage(world)));
    reading("moment", (world, request) -> Moment.of(world, request, onDamage(world)));
    reading("picture", (world, request) -> Picture.of(world, request, onDamage(world)));
    reading("places", Start::places);
    reading("whereabouts", Whereabouts::of);
    reading("block", BlockDetails::of);
    reading("activity", Activity::of);
    reading("visit", WholeVisit::of);
    reading("rollback", new RollbackPreview(slots)::of);
    reading("moves", ItemMoves::of);
    reading("players", (world, request) -> new Records(world, onDamage(world)).players(request));
    reading("types", (world, request) -> Records.types(world));
    reading("records", (world, request) -> new Records(world, onDamage(world)).page(request));
    reading("record", new RecordPast(slots)::of);
    reading("sql", SqlConsole::table);
    reading("csv", SqlConsole::csv);
  }

  @Nullable Route get(String name) {
    return routes.get(name);
  }

  private Consumer<String> onDamage(World world) {
    return problem -> slots.noteDamage(world.slot(), problem);
  }

  /** A world is open for one request only, so that it may be restored or deleted between two. */
  private void reading(String name, BiFunction<World, Request, Object> answer) {
    routes.put(
        name,
        request -> {
          try (World world = slots.open(request.slot())) {
            return timeLimit.run(world, () -> answer.apply(world, request));
          } catch (WorldStoreException.Damaged e) {
            slots.noteDamage(request.slot(), String.valueOf(e.getMessage()));
            throw e;
          }
        });
  }
}
