package dev.worldstore.cli.inspect;

import dev.worldstore.cli.input.BadInput;

/** A runtime that was cut down for a game may lack what one command needs. */
final class JavaModules {
  private JavaModules() {}

  static void require(String module, String command) {
    if (ModuleLayer.boot().findModule(module).isEmpty()) {
      throw new BadInput(
          "This Java runtime lacks the module %s, which '%s' needs; set JAVA_HOME to a whole JRE or JDK"
              .formatted(module, command));
    }
  }
}
