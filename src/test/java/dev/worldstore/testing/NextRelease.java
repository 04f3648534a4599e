package dev.worldstore.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs a test in a {@link LaterRelease}. It gets a new instance of its class, so it uses only
 * parameters.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ExtendWith(NextRelease.Runner.class)
public @interface NextRelease {
  /** The SQL of each further migration. */
  String[] value();

  /** Runs the tests in their releases. */
  final class Runner implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
        Invocation<Void> invocation,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context)
        throws Throwable {
      invocation.skip();
      Method test = call.getExecutable();
      Class<?> type =
          LaterRelease.with(List.of(test.getAnnotation(NextRelease.class).value()))
              .loadClass(test.getDeclaringClass().getName());
      var constructor = type.getDeclaredConstructor();
      Method same = type.getDeclaredMethod(test.getName(), test.getParameterTypes());
      constructor.setAccessible(true);
      same.setAccessible(true);
      try {
        same.invoke(constructor.newInstance(), call.getArguments().toArray());
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }
}
