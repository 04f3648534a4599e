package dev.worldstore.internal.record.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.VirtualAnnotatedMember;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.VirtualBeanPropertyWriter;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.SimpleBeanPropertyDefinition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each unknown field with the very object that it was loaded with, and writes it wherever
 * that object is written. Nothing is matched by position or likeness.
 */
public final class UnknownFields {
  /** One table for all types and worlds, because the game moves objects between them. */
  private static final WeakIdentityMap<List<UnknownField>> BY_OBJECT = new WeakIdentityMap<>();

  /** The names of the classes in the table, so that a put of any other need not look. */
  private static final Set<String> CLASSES = ConcurrentHashMap.newKeySet();

  private UnknownFields() {}

  /** Returns an object's own unknown fields, without those of the objects in it. */
  public static List<UnknownField> of(Object object) {
    List<UnknownField> fields =
        !CLASSES.isEmpty() && CLASSES.contains(object.getClass().getName())
            ? BY_OBJECT.get(object)
            : null;
    return fields == null ? List.of() : fields;
  }

  /** Copies an object's unknown fields to one that stands for the same value, and returns it. */
  public static <T> T copy(Object from, T to) {
    List<UnknownField> fields = of(from);
    if (!fields.isEmpty()) {
      set(to, fields);
    }
    return to;
  }

  private static void set(Object object, List<UnknownField> fields) {
    occurIn(object.getClass());
    BY_OBJECT.put(object, fields);
  }

  static void occurIn(Class<?> type) {
    CLASSES.add(type.getName());
  }

  /**
   * Returns the fields to write with an object: its own, or those that it shares with its parts.
   */
  static List<UnknownField> toWrite(Object object) {
    if (!CLASSES.contains(object.getClass().getName())) {
      return List.of();
    }
    List<UnknownField> own = BY_OBJECT.get(object);
    return own != null ? own : Unwrapping.keptBy(object);
  }

  /** Reads the value at the parser, with every number spelt as it was. */
  static UnknownField read(String name, JsonParser in, DeserializationContext context)
      throws IOException {
    // Bytes, because that generator escapes half a surrogate pair.
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (JsonGenerator out = context.getParser().getCodec().getFactory().createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = in.currentToken();
        if (token.isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      } while (depth > 0 && in.nextToken() != null);
    }
    return new UnknownField(name, text.toString(UTF_8));
  }

  static ObjectWriter reportingTo(FieldNotes notes, ObjectWriter writer) {
    return CLASSES.isEmpty() ? writer : writer.withAttribute(FieldNotes.class, notes);
  }

  /** Collects the fields that Jackson would skip. */
  static final class Reading extends DeserializationProblemHandler {
    private static final String STANDS_FOR_TRANSIENT =
        "'%s' of %s stands for a transient field, so changes to it are not saved. Annotate its getter with @JsonProperty";
    private static final String GETTERS_COPY =
        "'%s' of %s has a getter and no field, so it is taken for a copy that release 1.0.0 saved, and a put drops it. If it is data, give it a field";

    private final ObjectMapper mapper;
    private final OldAccessors accessors;

    Reading(ObjectMapper mapper, OldAccessors accessors) {
      this.mapper = mapper;
      this.accessors = accessors;
    }

    @Override
    public boolean handleUnknownProperty(
        DeserializationContext context,
        JsonParser in,
        @Nullable JsonDeserializer<?> deserializer,
        Object bean,
        String name)
        throws IOException {
      Class<?> beanClass = bean instanceof Class<?> unmade ? unmade : bean.getClass();
      if (name.equals(Subtypes.PROPERTY)) {
        if (in.getText().equals(Subtypes.nameOf(beanClass))) {
          return false;
        }
        throw Subtypes.unknown(in.getText(), beanClass);
      }
      FieldNotes notes =
          context.getAttribute(FieldNotes.class) instanceof FieldNotes given
              ? given
              : new FieldNotes();
      UnknownField field = read(name, in, context);
      JavaType type = context.constructType(beanClass);
      if (accessors.hasGetter(type, name)) {
        boolean kept = accessors.loadTransient(type, bean, field, mapper);
        notes
            .notices()
            .add((kept ? STANDS_FOR_TRANSIENT : GETTERS_COPY).formatted(name, beanClass.getName()));
        if (!kept) {
          return true;
        }
      }
      notes.unknown().add(field);
      if (deserializer instanceof BeanDeserializerBase made
          && made.getValueInstantiator().getWithArgsCreator() instanceof AnnotatedMethod) {
        // A factory may hand out one object for many values. The put will warn of the loss.
        return true;
      }
      List<UnknownField> fields = of(bean);
      if (fields.isEmpty()) {
        set(bean, new ArrayList<>(List.of(field)));
      } else {
        fields.add(field);
      }
      return true;
    }
  }

  /** Gives each of the game's classes a last property, which writes them. */
  @SuppressWarnings("serial")
  static final class Writing extends BeanSerializerModifier {
    @Override
    public List<BeanPropertyWriter> orderProperties(
        SerializationConfig config, BeanDescription type, List<BeanPropertyWriter> properties) {
      // An any-getter may write the same names itself.
      if (!Classes.isJdk(type.getBeanClass()) && type.findAnyGetter() == null) {
        JavaType any = config.constructType(Object.class);
        var member =
            new VirtualAnnotatedMember(type.getClassInfo(), type.getBeanClass(), "@unknown", any);
        properties.add(
            new Writer(SimpleBeanPropertyDefinition.construct(config, member), type, any));
      }
      return properties;
    }
  }

  @SuppressWarnings("serial")
  private static final class Writer extends VirtualBeanPropertyWriter {
    Writer(BeanPropertyDefinition definition, BeanDescription owner, JavaType type) {
      super(definition, owner.getClassAnnotations(), type);
    }

    @Override
    public void serializeAsField(Object bean, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (!CLASSES.isEmpty()
          && provider.getAttribute(FieldNotes.class) instanceof FieldNotes notes) {
        for (UnknownField field : notes.toWrite(bean)) {
          out.writeFieldName(field.name());
          out.writeRawValue(field.json());
        }
      }
    }

    @Override
    public void serializeAsElement(Object bean, JsonGenerator out, SerializerProvider provider) {}

    @Override
    public BeanPropertyWriter rename(NameTransformer unwrapping) {
      return this;
    }

    @Override
    protected @Nullable Object value(Object bean, JsonGenerator out, SerializerProvider provider) {
      return null;
    }

    @Override
    public VirtualBeanPropertyWriter withConfig(
        MapperConfig<?> config, AnnotatedClass owner, BeanPropertyDefinition def, JavaType type) {
      return this;
    }
  }
}
