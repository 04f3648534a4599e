package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.std.StdKeyDeserializers;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Saves a map's key of the game's own class as that key's JSON, such as {@code {"x":1,"z":2}}. */
@SuppressWarnings("serial")
final class JsonKeys extends SimpleModule {

  JsonKeys() {
    super("dev.worldstore.keys");
  }

  @Override
  public void setupModule(SetupContext setup) {
    ObjectMapper mapper = setup.getOwner();
    setup.addKeyDeserializers(
        (type, config, description) ->
            Classes.isJdk(type.getRawClass()) || type.isEnumType() || hasOwnText(description)
                ? null
                : new Reader(
                    mapper,
                    type,
                    StdKeyDeserializers.findStringBasedKeyDeserializer(config, type)));
    setup.addBeanSerializerModifier(
        new BeanSerializerModifier() {
          @Override
          public JsonSerializer<?> modifyKeySerializer(
              SerializationConfig config,
              JavaType type,
              BeanDescription description,
              JsonSerializer<?> usual) {
            return usual instanceof StdKeySerializers.Default && readsJson(mapper, type)
                ? new Writer(mapper, type, usual, null)
                : usual;
          }
        });
  }

  private static boolean hasOwnText(BeanDescription description) {
    JsonDeserialize read = description.getClassAnnotations().get(JsonDeserialize.class);
    JsonSerialize written = description.getClassAnnotations().get(JsonSerialize.class);
    return description.findJsonValueAccessor() != null
        || description.findJsonKeyAccessor() != null
        || (read != null && read.keyUsing() != KeyDeserializer.None.class)
        || (written != null && written.keyUsing() != JsonSerializer.None.class);
  }

  /** A game that has only a key deserializer of its own expects {@code toString}. */
  private static boolean readsJson(ObjectMapper mapper, JavaType type) {
    try {
      return Mappers.context(mapper).findKeyDeserializer(type, null) instanceof Reader;
    } catch (JsonMappingException none) {
      return false;
    }
  }

  static final class Writer extends JsonSerializer<Object> implements ContextualSerializer {
    private final ObjectMapper mapper;
    private final JavaType type;
    private final JsonSerializer<?> usual;
    private final @Nullable TypeSerializer named;

    private Writer(
        ObjectMapper mapper,
        JavaType type,
        JsonSerializer<?> usual,
        @Nullable TypeSerializer named) {
      this.named = named;
      this.mapper = mapper;
      this.type = type;
      this.usual = usual;
    }

    @Override
    public JsonSerializer<?> createContextual(
        SerializerProvider provider, @Nullable BeanProperty property) throws JsonMappingException {
      return property != null
              && property.getMember() != null
              && provider.getAnnotationIntrospector().findKeyDeserializer(property.getMember())
                  != null
          ? usual
          : new Writer(mapper, type, usual, provider.findTypeSerializer(type));
    }

    @Override
    public void serialize(Object key, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      StringWriter text = new StringWriter();
      try (JsonGenerator inner = mapper.createGenerator(text)) {
        JsonSerializer<Object> fields =
            provider.findValueSerializer(
                provider.constructSpecializedType(type, key.getClass()), null);
        if (named == null) {
          fields.serialize(key, inner, provider);
        } else {
          fields.serializeWithType(key, inner, provider, named);
        }
      }
      out.writeFieldName(text.toString());
    }
  }

  private static final class Reader extends KeyDeserializer {
    private final ObjectMapper mapper;
    private final JavaType type;
    private final @Nullable KeyDeserializer fromText;

    Reader(ObjectMapper mapper, JavaType type, @Nullable KeyDeserializer fromText) {
      this.mapper = mapper;
      this.type = type;
      this.fromText = fromText;
    }

    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
      // Release 1.0.0 wrote toString(), and read it with a constructor or factory that takes text.
      if (fromText != null && !key.matches("(?s)[{\\[]?\".*|\\{}")) {
        return fromText.deserializeKey(key, context);
      }
      try (JsonParser in = mapper.createParser(key)) {
        in.nextToken();
        return context.readValue(in, type);
      }
    }
  }
}
