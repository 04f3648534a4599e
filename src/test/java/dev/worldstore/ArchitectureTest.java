package dev.worldstore;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Dependencies point one way: tools use the API, and the API hides the engine. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.worldstore.internal..";
  private static final String CLI = "dev.worldstore.cli..";
  private static final String LAB = "dev.worldstore.lab..";
  private static final String IMPORTER = "dev.worldstore.importer..";
  private static final String DIFF = "dev.worldstore.diff..";
  private static final String TESTKIT = "dev.worldstore.testkit..";

  /** The internal packages, from the lowest level to the highest. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("util"),
          List.of("format"),
          List.of("storage"),
          List.of("journal", "record", "jdbc"),
          List.of("engine", "sqlite"),
          List.of("change"),
          List.of("history", "transfer"),
          List.of("replica", "maintenance"),
          List.of("world"),
          List.of("folder", "postgres"));

  private static JavaClasses product;

  @BeforeAll
  static void importClasses() throws ClassNotFoundException {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    URL classes =
        Class.forName("dev.worldstore.cli.package-info")
            .getProtectionDomain()
            .getCodeSource()
            .getLocation();
    product =
        new ClassFileImporter()
            .withImportOption(location -> !location.contains("/jdbc/generated/"))
            .importUrl(classes);
  }

  @Test
  void eachInternalPackageUsesOnlyTheLevelsBelowIt() {
    List<String> below = new ArrayList<>();
    for (List<String> level : LEVELS) {
      List<String> packages =
          level.stream().map(name -> "dev.worldstore.internal." + name + "..").toList();
      for (String own : packages) {
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat(
                resideInAPackage(INTERNAL)
                    .and(not(resideInAPackage(own)))
                    .and(not(resideInAnyPackage(below.toArray(String[]::new)))))
            .check(product);
      }
      below.addAll(packages);
    }
    classes()
        .that()
        .resideInAPackage(INTERNAL)
        .should()
        .resideInAnyPackage(below.toArray(String[]::new))
        .check(product);
  }

  @Test
  void theFolderBackendUsesRepairAndRepairUsesBackupsButNotTheReverse() {
    String folder = "dev.worldstore.internal.folder";
    noClasses()
        .that()
        .resideInAnyPackage(folder + ".backup", folder + ".repair")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(folder)
        .check(product);
    slices().matching(folder + ".(*)").should().beFreeOfCycles().check(product);
  }

  /** They may also share the helpers for folders, which know nothing of worlds. */
  @Test
  void toolsUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage(CLI, LAB, IMPORTER, DIFF, TESTKIT)
        .should()
        .dependOnClassesThat(resideInAPackage(INTERNAL).and(not(equivalentTo(Folders.class))))
        .check(product);
  }

  @Test
  void theApiCallsItsImplementationInOnePlace() {
    noClasses()
        .that()
        .resideInAPackage("dev.worldstore")
        .and(not(equivalentTo(Implementation.class)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL)
        .check(product);
  }

  @Test
  void theLibraryNeedsNeitherTheToolsNorTheirDependencies() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.worldstore", INTERNAL)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(CLI, LAB, IMPORTER, DIFF, TESTKIT)
                .or(
                    resideInAnyPackage(
                        "picocli..",
                        "me.tongfei..",
                        "de.siegmar..",
                        "net.kyori..",
                        "net.jpountz..",
                        "org.junit..")))
        .check(product);
  }

  @Test
  void theQueueAndTheCodecsKnowNoSql() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.worldstore.internal.engine.queue..", "dev.worldstore.internal.format..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "javax.sql..",
            "org.jooq..",
            "org.sqlite..",
            "dev.worldstore.internal.jdbc..")
        .check(product);
  }

  @Test
  void onlyTheCommandLinePrints() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CLI)
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethodWhere(
            describe(
                "printStackTrace()",
                call ->
                    call.getName().equals("printStackTrace")
                        && call.getTarget().getRawParameterTypes().isEmpty()))
        .check(product);
  }

  /** NullAway checks only the packages that ask for it. */
  @Test
  void everyPackageIsNullMarked() throws IOException {
    List<Path> declarations;
    try (Stream<Path> files = Files.walk(Path.of("src", "main", "java", "dev"))) {
      declarations =
          files
              .filter(file -> file.toString().endsWith(".java"))
              .map(file -> file.resolveSibling("package-info.java"))
              .distinct()
              .toList();
    }
    assertThat(declarations)
        .isNotEmpty()
        .allSatisfy(file -> assertThat(file).content().contains("@NullMarked"));
  }
}
