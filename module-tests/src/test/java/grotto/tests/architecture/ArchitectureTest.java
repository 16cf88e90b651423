package grotto.tests.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import grotto.tests.Launcher;
import grotto.tests.architecture.Rules.Rule;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(
              Rules.MODULES.keySet().stream()
                  .map(module -> Launcher.ROOT.resolve(module.replace('.', '-'), "target/classes"))
                  .toList());
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  /** Shared, so that the class path's jars are opened once. */
  private static final JavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

  @AfterAll
  static void closeJars() throws IOException {
    FILES.close();
  }

  static List<Rule> rules() {
    return Rules.all();
  }

  @Test
  void everyClassIsInOneModuleAndNoModuleIsEmpty() {
    List<Integer> sizes =
        Rules.MODULES.keySet().stream()
            .map(module -> PRODUCT.that(resideInAPackage(Rules.in(module))).size())
            .toList();
    assertThat(sizes).allMatch(size -> size >= 2);
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(PRODUCT.size());
  }

  @ParameterizedTest
  @MethodSource("rules")
  void productSatisfies(Rule rule) {
    rule.rule().check(PRODUCT);
  }

  @ParameterizedTest
  @MethodSource("rules")
  void ruleDetectsItsViolation(Rule rule, @TempDir Path classes) {
    List<JavaFileObject> sources =
        rule.violation().stream()
            .map(text -> SimpleJavaFileObject.forSource(uri(text), text))
            .toList();
    List<String> options =
        List.of(
            "-d",
            classes.toString(),
            "-proc:none",
            "-nowarn",
            "--add-modules=jdk.incubator.vector");
    assertThat(JAVAC.getTask(null, FILES, null, options, null, sources).call()).isTrue();

    JavaClasses violating = new ClassFileImporter().importPath(classes);
    assertThat(rule.rule().evaluate(violating).getFailureReport().getDetails())
        .anyMatch(detail -> detail.contains("Violation"));
  }

  private static URI uri(String source) {
    return URI.create("string:///" + source.hashCode() + "/Violation.java");
  }
}
