package dev.worldstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every public method is documented, and falls under a rule for threads, blocking and failures. */
class ApiJavadocTest {
  private static final List<String> RULES =
      List.of("<b>Threads.</b>", "<b>Blocking.</b>", "<b>Failures.</b>");

  @Test
  void theApiHasNoGap() throws IOException {
    List<Path> sources = PublicApiTest.sources();
    assertThat(sources).contains(Path.of("src/main/java/dev/worldstore/World.java"));
    assertThat(gaps(sources)).isEmpty();
  }

  @Test
  void aGapIsFound(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Door.java"),
            "/** A door. <b>Threads.</b> Any. */ public interface Door { /** Opens. */ void open(); void shut(); }");
    assertThat(gaps(List.of(source)))
        .containsExactly("Door states no rules", "Door.shut has no Javadoc");
  }

  private static List<String> gaps(List<Path> sources) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> gaps = new ArrayList<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      var task =
          (JavacTask)
              compiler.getTask(
                  null,
                  files,
                  null,
                  List.of("-proc:none"),
                  null,
                  files.getJavaFileObjectsFromPaths(sources));
      for (CompilationUnitTree unit : task.parse()) {
        for (Tree tree : unit.getTypeDecls()) {
          if (tree instanceof ClassTree type && isPublic(type.getModifiers())) {
            TreePath path = new TreePath(new TreePath(unit), type);
            if (!statesRules(type, javadoc(Trees.instance(task), path))) {
              gaps.add(type.getSimpleName() + " states no rules");
            }
            undocumented(Trees.instance(task), path, gaps);
          }
        }
      }
    }
    return gaps;
  }

  private static boolean statesRules(ClassTree type, String javadoc) {
    return type.getKind() == Tree.Kind.ENUM
        || isException(type)
        || javadoc.contains("A plain value.")
        || RULES.stream().allMatch(javadoc::contains);
  }

  private static void undocumented(Trees trees, TreePath path, List<String> gaps) {
    ClassTree type = (ClassTree) path.getLeaf();
    for (Tree member : type.getMembers()) {
      TreePath inner = new TreePath(path, member);
      if (member instanceof ClassTree nested && isVisible(nested.getModifiers(), type)) {
        undocumented(trees, inner, gaps);
      } else if (member instanceof MethodTree method
          && isVisible(method.getModifiers(), type)
          && !method.getModifiers().toString().contains("@Override")
          && !(isException(type) && method.getReturnType() == null)
          && javadoc(trees, inner).isBlank()) {
        gaps.add(type.getSimpleName() + "." + method.getName() + " has no Javadoc");
      }
    }
  }

  private static String javadoc(Trees trees, TreePath path) {
    return Objects.requireNonNullElse(trees.getDocComment(path), "").replaceAll("\\s+", " ");
  }

  private static boolean isException(ClassTree type) {
    return String.valueOf(type.getExtendsClause()).endsWith("Exception");
  }

  private static boolean isVisible(ModifiersTree modifiers, ClassTree owner) {
    return isPublic(modifiers)
        || (owner.getKind() == Tree.Kind.INTERFACE
            && !modifiers.getFlags().contains(Modifier.PRIVATE));
  }

  private static boolean isPublic(ModifiersTree modifiers) {
    return modifiers.getFlags().contains(Modifier.PUBLIC);
  }
}
