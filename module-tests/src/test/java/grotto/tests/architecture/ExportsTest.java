package grotto.tests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
  private static final Path ROOT = Path.of(System.getProperty("grotto.root"));

  @ParameterizedTest
  @ValueSource(
      strings = {"backend-cpu", "backend-gpu", "backend-cuda", "backend-opencl", "server", "app"})
  void backendsAndTheApplicationExportNothingToUsers(String module) {
    assertThat(listExportedPackages(module)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("listLibraries")
  void everyExportedTypeHasJavadoc(String module) throws IOException {
    assertThat(listExportedPackages(module)).isNotEmpty();
    for (String name : listExportedPackages(module)) {
      assertThat(
              findUndocumentedTypes(ROOT.resolve(module, "src/main/java", name.replace('.', '/'))))
          .as(name)
          .isEmpty();
    }
  }

  @Test
  void everyExportedTypeIsInTheManualOrReachableFromOneThatIs() throws IOException {
    StringBuilder manual = new StringBuilder();
    for (Path page : DocumentLinksTest.pages()) {
      if (!page.endsWith("architecture.md")) {
        manual.append(Files.readString(page));
      }
    }
    Set<String> words = Set.copyOf(List.of(manual.toString().split("\\W+")));
    List<String> packages =
        listLibraries().flatMap(module -> listExportedPackages(module).stream()).toList();
    List<JavaClass> exported =
        new ClassFileImporter()
                .importPaths(
                    listLibraries().map(module -> ROOT.resolve(module, "target/classes")).toList())
                .stream()
                .filter(type -> packages.contains(type.getPackageName()) && type.isTopLevelClass())
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
    Set<JavaClass> reachable = new HashSet<>();
    exported.stream()
        .filter(type -> words.contains(type.getSimpleName()))
        .forEach(type -> addReachableTypes(type, reachable));

    assertThat(exported).isNotEmpty().filteredOn(type -> !reachable.contains(type)).isEmpty();
  }

  private static void addReachableTypes(JavaClass type, Set<JavaClass> reachable) {
    if (type.getPackageName().startsWith("grotto.") && reachable.add(type)) {
      Stream.of(
              type.getAllClassesSelfIsAssignableTo().stream(),
              type.getEnclosingClass().stream(),
              type.getMembers().stream()
                  .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                  .flatMap(member -> member.getAllInvolvedRawTypes().stream()))
          .flatMap(types -> types)
          .forEach(used -> addReachableTypes(used, reachable));
    }
  }

  static Stream<String> listLibraries() {
    return Stream.of("api", "synthesis", "prover", "filecoin", "circom");
  }

  @Test
  void typeWithoutJavadocIsFound(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("A.java"), "/** A. */ public interface A { class Bare {} }");
    assertThat(findUndocumentedTypes(directory)).containsExactly("Bare");
  }

  private static List<String> listExportedPackages(String module) {
    ModuleDescriptor descriptor =
        ModuleFinder.of(ROOT.resolve(module, "target/classes"))
            .findAll()
            .iterator()
            .next()
            .descriptor();
    return descriptor.exports().stream()
        .filter(e -> !e.isQualified())
        .map(Exports::source)
        .toList();
  }

  private static List<String> findUndocumentedTypes(Path directory) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (Stream<Path> files = Files.list(directory);
        StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, null)) {
      var sources =
          manager.getJavaFileObjectsFromPaths(files.filter(Files::isRegularFile).toList());
      JavacTask task = (JavacTask) compiler.getTask(null, manager, null, null, null, sources);
      List<String> found = new ArrayList<>();
      for (CompilationUnitTree unit : task.parse()) {
        collectUndocumented(Trees.instance(task), new TreePath(unit), unit.getTypeDecls(), found);
      }
      return found;
    }
  }

  private static void collectUndocumented(
      Trees trees, TreePath parent, List<? extends Tree> members, List<String> found) {
    boolean inInterface = parent.getLeaf().getKind() == Tree.Kind.INTERFACE;
    for (Tree member : members) {
      if (member instanceof ClassTree type
          && (inInterface || type.getModifiers().getFlags().contains(Modifier.PUBLIC))) {
        TreePath path = new TreePath(parent, type);
        if (trees.getDocComment(path) == null) {
          found.add(type.getSimpleName().toString());
        }
        collectUndocumented(trees, path, type.getMembers(), found);
      }
    }
  }
}
