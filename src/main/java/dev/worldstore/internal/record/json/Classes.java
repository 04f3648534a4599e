package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What reflection says about a class. */
public final class Classes {
  private static final List<Class<? extends Annotation>> NAMING_CODE =
      List.of(
          JsonCreator.class,
          JsonAnySetter.class,
          JsonValue.class,
          JsonSerialize.class,
          JsonDeserialize.class);

  private Classes() {}

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  /** Returns the fields of its instances, inherited ones too. */
  static List<Field> fields(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  /** Returns the text in an object's own saved fields. */
  public static List<String> textsIn(Object object) {
    List<String> texts = new ArrayList<>();
    for (Field field : fields(object.getClass())) {
      if (field.getType() == String.class
          && !isTransient(field)
          && !isJdk(field.getDeclaringClass())) {
        try {
          texts.add((String) opened(field).get(object));
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return texts;
  }

  /** Returns whether annotations have Jackson call a class's own code to save or load it. */
  static boolean hasMappingCode(Class<?> type) {
    return Stream.<AnnotatedElement[]>of(
            new AnnotatedElement[] {type},
            type.getDeclaredConstructors(),
            type.getDeclaredMethods(),
            type.getDeclaredFields())
        .flatMap(Arrays::stream)
        .anyMatch(element -> NAMING_CODE.stream().anyMatch(element::isAnnotationPresent));
  }

  static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  /** Opens a member through Jackson, since that is the module to which a game opens its own. */
  static <T extends java.lang.reflect.Member> T opened(T member) {
    ClassUtil.checkAndFixAccess(member, true);
    return member;
  }
}
