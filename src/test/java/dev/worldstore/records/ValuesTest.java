package dev.worldstore.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the generated classes do not cover: annotations, modules, and each refusal's words. */
@Tag("contract")
@SuppressWarnings({
  "UnusedVariable",
  "NestedOptionals",
  "ArrayRecordComponent",
  "DistinctVarargsChecker"
})
class ValuesTest {
  @TempDir static Path saves;
  private static World world;
  private static int types;

  @BeforeAll
  static void open() {
    world = Worlds.open(saves);
  }

  @AfterAll
  static void close() {
    world.close();
  }

  @SuppressWarnings("unchecked")
  private static <T> RecordType<T> typeOf(T value) {
    return RecordType.json("t" + types++, 1, (Class<T>) value.getClass());
  }

  private static <T> T back(RecordType<T> type, T value) {
    world.change("a").put(type, "a", value).commit();
    return world.get(type, "a").orElseThrow();
  }

  private static <T> String comesBack(RecordType<T> type, T value) {
    assertThat(Portrait.of(back(type, value))).isEqualTo(Portrait.of(value));
    return world.rawRecords(type.key(""), 1).get(0).json().replace('"', '\'');
  }

  private static <T> String comesBack(T value) {
    return comesBack(typeOf(value), value);
  }

  /** Puts a good value first, so that the bad one is not the type's first. */
  private static <T> void refused(T good, T bad, String... words) {
    RecordType<T> type = typeOf(good);
    comesBack(type, good);
    assertThatThrownBy(() -> world.change("a").put(type, "a", bad))
        .isInstanceOf(WorldStoreException.Invalid.class)
        .hasMessageContainingAll(words);
  }

  static class Mob {
    int health = 5;
  }

  static class Wolf extends Mob {
    String owner = "alice";
  }

  record Pen(List<Mob> mobs, Mob[] more) {}

  @Test
  void aSubclass_needsAName() {
    Pen wolves = new Pen(List.of(new Mob(), new Wolf()), new Mob[] {new Wolf()});
    refused(
        new Pen(List.of(new Mob()), null),
        wolves,
        "field 'mobs[1]'",
        "Wolf with RecordType.withSubtype");
    refused(new Pen(null, new Mob[0]), new Pen(null, new Wolf[0]), "field 'more'");
    assertThat(comesBack(typeOf(wolves).withSubtype("wolf", Wolf.class), wolves))
        .contains("[{'@type':'Mob','health':5},{'@type':'wolf','health':5,'owner':'alice'}]");
    Mob anonymous = new Mob() {};
    var named = typeOf(wolves).withSubtype("wolf", Wolf.class);
    assertThatThrownBy(() -> back(named, new Pen(List.of(anonymous), null)))
        .hasMessageContaining("mobs[0]");
    assertThat(
            back(RecordType.json("mob", 1, Mob.class).withSubtype("wolf", Wolf.class), new Wolf()))
        .isInstanceOf(Wolf.class);
  }

  sealed interface Item {}

  record Sword(int edge) implements Item {}

  record Bag<T>(List<T> items) implements Item {}

  enum Coin implements Item {
    GOLD
  }

  record Hands(Item left, Sword right, Map<Item, BitSet> marks, Bag<Item> bag) {}

  @Test
  void aSealedType_namesItsClassOnlyWhereThatIsInDoubt() {
    Hands hands =
        new Hands(
            Coin.GOLD,
            new Sword(1),
            Map.of(new Sword(2), BitSet.valueOf(new long[] {0, 64})),
            new Bag<>(List.of(new Sword(3))));
    assertThat(comesBack(hands))
        .isEqualTo(
            "{'left':['Coin','GOLD'],'right':{'edge':1},'marks':{'{\\'@type\\':\\'Sword\\',\\'edge\\':2}':[70]},"
                + "'bag':{'items':[{'@type':'Sword','edge':3}]}}");
    assertThat(comesBack(typeOf(hands).withSubtype("blade", Sword.class), hands))
        .contains("blade")
        .doesNotContain("Sword");
  }

  record Any(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) {}

  static final class Trap {
    static {
      System.setProperty(Trap.class.getName(), "sprung");
    }
  }

  record Kinds(List<Class<? extends Mob>> kinds) {}

  @Test
  void storedText_choosesOnlyAClassThatTheGameAllowed(@TempDir Path own) {
    refused(new Any(5L), new Any(new Wolf()), "denied");
    Any wolf = new Any(new Wolf());
    comesBack(typeOf(wolf).withSubtype("wolf", Wolf.class), wolf);
    comesBack(new Kinds(List.of(Wolf.class)));
    String trap = Trap.class.getName();
    Map<Class<?>, Object> rows =
        Map.of(
            Any.class, Map.of("value", Map.of("@class", trap)),
            Kinds.class, Map.of("kinds", List.of(trap)),
            Hands.class, Map.of("left", Map.of("@type", trap)),
            Pen.class, Map.of("mobs", List.of(Map.of("@type", trap))));
    try (World writing = Worlds.open(own)) {
      rows.forEach(
          (type, row) ->
              writing
                  .change("a")
                  .put(RecordType.json(type.getSimpleName(), 1, Object.class), "a", row)
                  .commit());
    }
    try (World reading = Worlds.open(own)) {
      for (Class<?> type : rows.keySet()) {
        assertThatThrownBy(() -> reading.get(RecordType.json(type.getSimpleName(), 1, type), "a"))
            .isInstanceOf(WorldStoreException.Invalid.class)
            .hasMessageContaining(trap);
      }
    }
    assertThat(System.getProperty(trap)).isNull();
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, defaultImpl = Stone.class)
  interface Block {}

  record Stone() implements Block {}

  record Ore() implements Block {}

  record Wall(Block block) {}

  @Test
  void aSubclassThatWouldLoadAsTheDefault_isRefused() {
    refused(new Wall(new Stone()), new Wall(new Ore()), "Ore would load as another class");
    comesBack(typeOf(new Wall(null)).withSubtype("ore", Ore.class), new Wall(new Ore()));
  }

  record Nested(Optional<Optional<String>> name) {}

  @Test
  void anEmptyOptional_isRefusedInsideOrAroundAnother() {
    Nested good = new Nested(Optional.of(Optional.of("a")));
    refused(good, new Nested(Optional.empty()), "field 'name'", "inside another");
    refused(good, new Nested(Optional.of(Optional.empty())), "field 'name'", "inside another");
  }

  static class Node {
    Node next;
  }

  @JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
  static class Ring {
    Ring next = this;
  }

  record Lists(List<Object> a, List<Object> b) {}

  @Test
  void sharingAndCycles_areRefusedUnlessNothingCanTell() {
    Node loop = new Node();
    loop.next = loop;
    refused(new Node(), loop, "field 'next'", "same mutable");
    List<Object> fixed = List.of(1);
    List<Object> growing = new ArrayList<>();
    refused(new Lists(fixed, fixed), new Lists(growing, growing), "field 'b'", "same mutable");
    comesBack(new Ring());
    List<Object> deep = List.of();
    for (int i = 0; i < 254; i++) {
      deep = List.of(deep);
    }
    refused(new Lists(deep, null), new Lists(List.of(deep), null), "nested more than 256");
  }

  record Scores(Map<String, BigInteger> all) {}

  @Test
  void aCollectionsOwnRules_areRefused() {
    Scores good = new Scores(new LinkedHashMap<>(Map.of("a", BigInteger.ONE)));
    Map<String, BigInteger> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    refused(good, new Scores(anyCase), "field 'all'", "comparator");
    refused(good, new Scores(Collections.unmodifiableMap(anyCase)), "comparator");
    refused(good, new Scores(new LinkedHashMap<>(1, 1, true)), "reorders");
    refused(good, new Scores(new IdentityHashMap<>()), "IdentityHashMap");
    refused(good, new Scores(Collections.singletonMap(null, null)), "null key");
    refused(good, new Scores(Map.of("a", BigInteger.TEN.pow(2000))), "length");
    refused(good, new Scores(Map.of("k".repeat(60_000), BigInteger.ONE)), "field 'all'");
  }

  record Jobs(Queue<Integer> queue, Properties settings) {}

  @Test
  void aQueueThatIsAStack_andPropertiesWithDefaults_areRefused() {
    Properties defaults = new Properties();
    defaults.setProperty("speed", "1");
    Jobs good = new Jobs(new ArrayDeque<>(), defaults);
    refused(good, new Jobs(Collections.asLifoQueue(new ArrayDeque<>()), null), "field 'queue'");
    refused(good, new Jobs(null, new Properties(defaults)), "field 'settings'", "defaults");
  }

  record Grid(Map<Mob, Integer> counts, Set<List<Integer>> rows) {}

  @Test
  void keysAndElementsThatWouldMerge_areRefused() {
    Grid good = new Grid(Map.of(new Mob(), 1), Set.of(List.of(1)));
    refused(good, new Grid(Map.of(new Mob(), 1, new Mob(), 2), null), "both saved as");
    List<Integer> row = new ArrayList<>();
    Set<List<Integer>> rows = new HashSet<>(List.of(row, List.of(1)));
    row.add(1);
    refused(good, new Grid(null, rows), "field 'rows'", "twice");
  }

  record Angle(double radians, int[] copied) {
    Angle {
      radians = Math.toRadians(radians);
      copied = copied.clone();
    }
  }

  record Few(List<Integer> all) {
    Few {
      Objects.checkIndex(all.size(), 2);
    }
  }

  @Test
  void aRecordsConstructor_mustKeepWhatItIsGiven() {
    refused(new Angle(0, new int[1]), new Angle(90, new int[1]), "constructor would change");
    Few grown = new Few(new ArrayList<>());
    grown.all.addAll(List.of(1, 2));
    refused(new Few(List.of()), grown, "constructor would refuse");
  }

  static class Cub extends Mob {
    @SuppressWarnings("HidingField")
    int health;
  }

  @SuppressWarnings("ClassCanBeStatic")
  class Inner {}

  @SuppressWarnings("serial")
  static class Slots extends ArrayList<String> {
    int selected;
  }

  record Odd(Cub cub, Inner inner, Runnable task, Slots slots, Calendar time, Locale locale) {}

  @Test
  void stateThatNoNamedFieldHolds_isRefused() {
    Odd good = new Odd(null, null, null, null, null, Locale.UK);
    refused(good, new Odd(new Cub(), null, null, null, null, null), "two fields named 'health'");
    refused(good, new Odd(null, new Inner(), null, null, null, null), "field 'inner'", "static");
    refused(good, new Odd(null, null, () -> {}, null, null, null), "field 'task'", "transient");
    refused(good, new Odd(null, null, null, new Slots(), null, null), "without 'selected'");
    refused(good, new Odd(null, null, null, null, Calendar.getInstance(), null), "field 'time'");
  }

  static class Town {
    final Map<String, Integer> sorted = new TreeMap<>();
    final Map<String, Integer> shared = new ConcurrentHashMap<>();
    final List<String> gifts = new ArrayList<>(List.of("bread"));
    final AtomicReference<Sword> relic = new AtomicReference<>(new Sword(1));
    final transient List<String> listeners = new ArrayList<>();
  }

  @Test
  void aFieldsInitializer_givesItsKindOfCollectionButNoContents() {
    Town town = new Town();
    town.gifts.clear();
    town.listeners.add("gone");
    Town loaded = back(typeOf(town), town);
    assertThat(loaded.sorted).isInstanceOf(TreeMap.class);
    assertThat(loaded.shared).isInstanceOf(ConcurrentHashMap.class);
    assertThat(loaded.gifts).isEmpty();
    assertThat(loaded.relic).hasValue(new Sword(1));
    assertThat(loaded.listeners).isEmpty();
  }

  static class Ranking {
    Map<String, Integer> scores = new ConcurrentHashMap<>();
    Set<String> online = ConcurrentHashMap.newKeySet();
  }

  @Test
  void anOrderThatTheInitializersKindWouldLose_isRefused() {
    Ranking map = new Ranking();
    map.scores = Collections.unmodifiableMap(new LinkedHashMap<>(Map.of("a", 1)));
    refused(new Ranking(), map, "field 'scores'", "order would be lost");
    Ranking set = new Ranking();
    set.online = new TreeSet<>(Set.of("a"));
    refused(new Ranking(), set, "field 'online'", "order would be lost");
    set.online = new HashSet<>(Set.of("a"));
    assertThat(back(typeOf(set), set).online).containsExactly("a");
  }

  static final class WolfReader extends JsonDeserializer<Mob> {
    @Override
    public Mob deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return ((ObjectMapper) in.getCodec()).treeToValue(in.readValueAsTree(), Wolf.class);
    }
  }

  static final class NameKeys extends KeyDeserializer {
    @Override
    public Object deserializeKey(String key, DeserializationContext context) {
      return new Sword(Integer.parseInt(key.replaceAll("\\D", "")));
    }
  }

  @JsonDeserialize(builder = Built.Maker.class)
  static final class Built {
    private final int size;

    private Built(int size) {
      this.size = size;
    }

    static final class Maker {
      private int doubled;

      public Maker withSize(int size) {
        doubled = 2 * size;
        return this;
      }

      public Built build() {
        return new Built(doubled / 2);
      }
    }
  }

  record Id(@JsonValue String text) {}

  static class Annotated {
    @JsonProperty("hp")
    int health = 1;

    @JsonIgnore Random dice;

    @JsonDeserialize(using = WolfReader.class)
    Mob pet = new Wolf();

    @JsonDeserialize(contentAs = Wolf.class)
    List<Mob> pack = List.of(new Wolf());

    @JsonDeserialize(keyUsing = NameKeys.class)
    Map<Sword, Id> byText = Map.of(new Sword(4), new Id("x"));

    @JsonUnwrapped Wolf flat = new Wolf();
    Built built = new Built(3);
    final List<String> contents = new ArrayList<>();

    @JsonProperty
    public List<String> getItems() {
      return contents;
    }
  }

  @Test
  void annotations_workAsInPlainJackson() {
    Annotated value = new Annotated();
    value.contents.add("gem");
    assertThat(comesBack(value))
        .contains("'hp':1", "{'Sword[edge=4]':'x'}", "'items':['gem']")
        .doesNotContain("dice", "flat");
  }

  static class Flat {
    @JsonUnwrapped Wolf wolf;
  }

  static class FlatOptional extends Flat {
    @JsonUnwrapped(prefix = "other_")
    Optional<Wolf> other = Optional.of(new Wolf());
  }

  @Test
  void anUnwrappedFieldThatCannotLoadAsItIs_isRefused() {
    Flat good = new Flat();
    good.wolf = new Wolf();
    refused(good, new Flat(), "wolf", "is unwrapped");
    FlatOptional optional = new FlatOptional();
    optional.wolf = new Wolf();
    RecordType<FlatOptional> type = RecordType.json("flat", 1, FlatOptional.class);
    assertThatThrownBy(() -> world.change("game").put(type, "a", optional))
        .hasMessageContainingAll("other", "is unwrapped");
  }

  enum Side {
    LEFT,
    RIGHT;

    @JsonCreator
    static Side of(String name) {
      return Optional.of(valueOf(name)).filter(LEFT::equals).orElseThrow();
    }
  }

  static class Level {
    int level;

    @JsonCreator
    Level(@JsonProperty("level") int level) {
      this.level = Objects.checkIndex(level, 10);
    }
  }

  record Coded(
      Side side, Level level, @JsonDeserialize(keyUsing = NameKeys.class) Map<Item, Id> ids) {}

  @Test
  void whatTheGamesOwnCodeCannotLoad_isRefusedOnEveryPut() {
    Level high = new Level(1);
    high.level = 10;
    refused(new Coded(Side.LEFT, null, null), new Coded(Side.RIGHT, null, null), "side");
    refused(new Coded(null, new Level(1), null), new Coded(null, high, null), "level");
    refused(
        new Coded(null, null, Map.of(new Sword(1), new Id("a"))),
        new Coded(null, null, Map.of(Coin.GOLD, new Id("a"))),
        "ids");
  }

  @Test
  void aModule_savesWhatWouldBeRefused() {
    var asText =
        new SimpleModule()
            .addSerializer(
                Pattern.class,
                new StdScalarSerializer<Pattern>(Pattern.class) {
                  @Override
                  public void serialize(
                      Pattern pattern, JsonGenerator out, SerializerProvider provider)
                      throws IOException {
                    out.writeString((pattern.flags() == 0 ? "" : "(?i)") + pattern);
                  }
                });
    Filter filter = new Filter(Pattern.compile("a", Pattern.CASE_INSENSITIVE));
    refused(new Filter(null), filter, "field 'pattern'", "withModule");
    assertThat("A").matches(back(typeOf(filter).withModule(asText), filter).pattern);
  }

  record Filter(Pattern pattern) {}
}
