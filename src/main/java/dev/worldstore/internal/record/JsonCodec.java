package dev.worldstore.internal.record;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Saves a class as JSON. Jackson is loaded at first use, so that opening a world does not wait. */
public final class JsonCodec<T> implements JsonFormat<T> {
  private static final class Lazy {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
                    .streamWriteConstraints(
                        StreamWriteConstraints.builder().maxNestingDepth(Limits.JSON_DEPTH).build())
                    // The JDK's own digits differ between releases, and the content hash must not.
                    .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                    .build())
            .annotationIntrospector(new Annotations())
            .addHandler(new SkippedFields())
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(SerializationFeature.FAIL_ON_ORDER_MAP_BY_INCOMPARABLE_KEY)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(MapperFeature.PROPAGATE_TRANSIENT_MARKER)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }

  /** Games set {@code ignoreUnknown} to allow unknown fields, not to lose them. */
  private static final class Annotations extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public JsonIgnoreProperties.Value findPropertyIgnoralByName(
        MapperConfig<?> config, Annotated annotated) {
      return super.findPropertyIgnoralByName(config, annotated).withoutIgnoreUnknown();
    }
  }

  /** Notes the names of unknown fields in the set that the read carries. */
  private static final class SkippedFields extends DeserializationProblemHandler {
    @Override
    @SuppressWarnings("unchecked") // Only decode sets the attribute.
    public boolean handleUnknownProperty(
        DeserializationContext context,
        JsonParser parser,
        JsonDeserializer<?> deserializer,
        Object bean,
        String name) {
      if (context.getAttribute(SkippedFields.class) instanceof Set<?> skipped) {
        ((Set<String>) skipped).add(name);
      }
      return false;
    }
  }

  /** Stops a value that is far past the limit, before its JSON can fill the heap. */
  private static final class BoundedOutput extends ByteArrayOutputStream {
    private boolean overrun;

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      overrun |= count + (long) length > 2L * Limits.RECORD_BYTES;
      requireNotOverrun();
      super.write(bytes, offset, length);
    }

    synchronized void requireNotOverrun() {
      if (overrun) {
        throw new WorldStoreException.LimitExceeded(
            "its JSON is far past the limit of " + Limits.RECORD_BYTES + " bytes");
      }
    }
  }

  private final Class<T> valueClass;
  private final Set<Class<?>> readBack = ConcurrentHashMap.newKeySet();

  JsonCodec(Class<T> valueClass) {
    this.valueClass = valueClass;
  }

  public static ObjectMapper mapper() {
    return Lazy.MAPPER;
  }

  @Override
  public void warm() {
    mapper().writerFor(valueClass);
    mapper().readerFor(valueClass);
  }

  @Override
  public byte[] encode(T value) throws IOException {
    BoundedOutput out = new BoundedOutput();
    Novelties novelties = new Novelties(mapper().createGenerator(out), readBack);
    try (novelties) {
      novelties.note(value);
      mapper().writeValue(novelties, value);
    } catch (IOException | RuntimeException e) {
      out.requireNotOverrun();
      throw e;
    }
    byte[] json = out.toByteArray();
    for (byte each : json) {
      // Only raw output can hold one, and PostgreSQL would refuse the whole batch.
      if (each == 0) {
        throw new IOException("its serializer wrote a NUL, which JSON text cannot hold");
      }
    }
    if (novelties.any()) {
      // What can be written but not read must fail now, not when the save is loaded.
      decode(json);
      readBack.addAll(novelties.classes());
    }
    return json;
  }

  @Override
  public T decode(byte[] bytes, Set<String> skipped) throws IOException {
    return mapper()
        .readerFor(valueClass)
        .withAttribute(SkippedFields.class, skipped)
        .readValue(bytes);
  }
}
