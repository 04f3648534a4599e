package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The JDK's values that Jackson would not give back as they were. */
final class JdkValues {
  /** A BitSet with more bits set than this is saved as Base64, not as a list of them. */
  private static final int LISTED_BITS = 1024;

  private JdkValues() {}

  private interface Writing<T> {
    void write(T value, JsonGenerator out, SerializerProvider provider) throws IOException;
  }

  private interface Reading<T> {
    T read(JsonParser in, DeserializationContext context) throws IOException;
  }

  static SimpleModule module(Subtypes subtypes) {
    SimpleModule module =
        new SimpleModule("dev.worldstore.values") {
          @Override
          public void setupModule(SetupContext setup) {
            super.setupModule(setup);
            ReferenceArrays.addTo(setup);
          }
        };
    module.addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    module.addAbstractTypeMapping(AbstractSet.class, LinkedHashSet.class);
    add(module, BitSet.class, JdkValues::writeBits, JdkValues::readBits);
    addAs(
        module,
        AtomicIntegerArray.class,
        int[].class,
        array -> IntStream.range(0, array.length()).map(array::get).toArray(),
        AtomicIntegerArray::new);
    addAs(
        module,
        AtomicLongArray.class,
        long[].class,
        array -> IntStream.range(0, array.length()).mapToLong(array::get).toArray(),
        AtomicLongArray::new);
    addAs(
        module,
        LongAdder.class,
        long.class,
        LongAdder::sum,
        sum -> {
          LongAdder adder = new LongAdder();
          adder.add(sum);
          return adder;
        });
    addAs(
        module,
        DoubleAdder.class,
        double.class,
        DoubleAdder::sum,
        sum -> {
          DoubleAdder adder = new DoubleAdder();
          adder.add(sum);
          return adder;
        });
    // Jackson's keys leave the zone out.
    module.addKeySerializer(ZonedDateTime.class, new StdKeySerializers.Default(-1, Object.class));
    module.addDeserializer(Class.class, new ClassReader(subtypes, Object.class));
    return module;
  }

  private static void writeBits(BitSet bits, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    provider.defaultSerializeValue(
        bits.cardinality() <= LISTED_BITS ? bits.stream().toArray() : bits.toByteArray(), out);
  }

  private static BitSet readBits(JsonParser in, DeserializationContext context) throws IOException {
    BitSet bits = new BitSet();
    if (in.hasToken(JsonToken.START_ARRAY)) {
      Arrays.stream(context.readValue(in, int[].class)).forEach(bits::set);
    } else if (in.hasToken(JsonToken.VALUE_STRING)) {
      bits.or(BitSet.valueOf(in.getBinaryValue()));
    } else {
      // Release 1.0.0 wrote an object that held none of the bits.
      context.readValue(in, Map.class);
    }
    return bits;
  }

  private static <T, S> void addAs(
      SimpleModule module, Class<T> type, Class<S> saved, Function<T, S> to, Function<S, T> from) {
    add(
        module,
        type,
        (value, out, provider) -> provider.defaultSerializeValue(to.apply(value), out),
        (in, context) -> from.apply(context.readValue(in, saved)));
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Writing<T> writing, Reading<T> reading) {
    module.addSerializer(type, new Writer<>(type, writing));
    module.addDeserializer(type, new Reader<>(type, reading));
  }

  @SuppressWarnings("serial")
  static final class Writer<T> extends StdScalarSerializer<T> {
    private final Writing<T> writing;

    private Writer(Class<T> type, Writing<T> writing) {
      super(type);
      this.writing = writing;
    }

    @Override
    public void serialize(T value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      writing.write(value, out, provider);
    }
  }

  @SuppressWarnings("serial")
  private static final class Reader<T> extends StdScalarDeserializer<T> {
    private final Reading<T> reading;

    Reader(Class<T> type, Reading<T> reading) {
      super(type);
      this.reading = reading;
    }

    @Override
    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return reading.read(in, context);
    }
  }

  /** Reads a field of type {@code Class}, within its bound and without initializing the class. */
  @SuppressWarnings("serial")
  private static final class ClassReader extends StdScalarDeserializer<Class<?>>
      implements ContextualDeserializer {
    private final Subtypes subtypes;
    private final Class<?> bound;

    ClassReader(Subtypes subtypes, Class<?> bound) {
      super(Class.class);
      this.subtypes = subtypes;
      this.bound = bound;
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty p) {
      JavaType type = context.getContextualType();
      return type == null
          ? this
          : new ClassReader(subtypes, type.containedTypeOrUnknown(0).getRawClass());
    }

    @Override
    public Class<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
      try {
        return subtypes.load(in.getText()).asSubclass(bound);
      } catch (ClassNotFoundException | ClassCastException e) {
        throw Subtypes.unknown(in.getText(), bound);
      }
    }
  }
}
