package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.Converter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Saves an {@link AtomicReferenceArray} as a list of its declared element type. */
final class ReferenceArrays {
  private ReferenceArrays() {}

  private record Conversion(JavaType from, JavaType to, UnaryOperator<Object> conversion)
      implements Converter<Object, Object> {
    @Override
    public Object convert(Object value) {
      return conversion.apply(value);
    }

    @Override
    public JavaType getInputType(TypeFactory types) {
      return from;
    }

    @Override
    public JavaType getOutputType(TypeFactory types) {
      return to;
    }
  }

  static JavaType asList(JavaType array, TypeFactory types) {
    return types.constructCollectionType(List.class, array.containedTypeOrUnknown(0));
  }

  static List<?> elements(Object value) {
    AtomicReferenceArray<?> array = (AtomicReferenceArray<?>) value;
    return IntStream.range(0, array.length()).mapToObj(array::get).toList();
  }

  static void addTo(Module.SetupContext setup) {
    setup.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription description) {
            if (!type.hasRawClass(AtomicReferenceArray.class)) {
              return null;
            }
            JavaType list = asList(type, config.getTypeFactory());
            return new StdDelegatingSerializer(
                new Conversion(type, list, ReferenceArrays::elements));
          }
        });
    setup.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription description) {
            if (!type.hasRawClass(AtomicReferenceArray.class)) {
              return null;
            }
            JavaType list = asList(type, config.getTypeFactory());
            return new StdDelegatingDeserializer<>(
                new Conversion(
                    list, type, all -> new AtomicReferenceArray<>(((List<?>) all).toArray())));
          }
        });
  }
}
