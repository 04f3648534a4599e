package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.Currency;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of records.md that the embedding guide's test does not hold. */
class RecordsPageTest {
  interface Animal {}

  record Wolf(Currency price) implements Animal {}

  record Pen(List<Animal> animals) {}

  @Test
  void subtypesAndModules(@TempDir Path saves) {
    Module serializers =
        new SimpleModule().addSerializer(Currency.class, ToStringSerializer.instance);
    RecordType<Pen> pens =
        RecordType.json("pen", 1, Pen.class)
            .withSubtype("wolf", Wolf.class) // saved as {"@type":"wolf", ...}
            .withModule(serializers);
    Pen pen = new Pen(List.of(new Wolf(Currency.getInstance("EUR"))));
    try (World world = Worlds.open(saves)) {
      world.change("alice").put(pens, "a", pen).commit();
      assertThat(world.get(pens, "a")).contains(pen);
      assertThat(world.rawRecords(null, 1).get(0).json()).contains("{\"@type\":\"wolf\",");
    }
  }
}
