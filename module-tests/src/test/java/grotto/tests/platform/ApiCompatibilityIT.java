package grotto.tests.platform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.tests.Launcher;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiHasAccessModifier;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the exported API with the previous release's through japicmp. Each incompatibility must
 * be listed in {@code api-changes.txt}; {@code -Dapi.accept=true} rewrites that file.
 */
@Tag("install")
class ApiCompatibilityIT {
  private static final Path ACCEPTED = Launcher.ROOT.resolve("module-tests/api-changes.txt");

  @TempDir Path tempDirectory;

  @Test
  void everyIncompatibilityIsAccepted() throws IOException {
    Path previous = PreviousRelease.getOrBuild();
    List<Path> oldJars =
        PreviousRelease.MODULES.stream()
            .map(module -> createJar(previous.resolve(module, "target/classes"), module))
            .toList();
    List<Path> newJars =
        PreviousRelease.MODULES.stream()
            .map(module -> Launcher.DISTRIBUTION.resolve("modules/grotto-" + module + ".jar"))
            .toList();

    SortedSet<String> incompatibilities = findIncompatibilities(oldJars, newJars);
    if (Boolean.getBoolean("api.accept")) {
      Files.write(ACCEPTED, incompatibilities);
    }

    incompatibilities.removeAll(Files.readAllLines(ACCEPTED));
    assertThat(incompatibilities).as("API changes that %s does not list", ACCEPTED).isEmpty();
  }

  @Test
  void detectsRemovedMembersNewAbstractMethodsAndRemovedExports() throws IOException {
    String source =
        "public interface A { void removed(int index); void kept(); private void removedPrivate() {} }";
    List<Path> original = compileModule("exports p;", source);

    assertThat(
            findIncompatibilities(
                original,
                compileModule(
                    "exports p;",
                    source
                        .replace("removed(int index)", "added()")
                        .replace("removedPrivate", "renamed"))))
        .containsExactly(
            "p.A#added() METHOD_ADDED_TO_INTERFACE", "p.A#removed(int) METHOD_REMOVED");
    assertThat(findIncompatibilities(original, compileModule("", source)))
        .containsExactly("p.A NOT_EXPORTED");
  }

  private static SortedSet<String> findIncompatibilities(List<Path> oldJars, List<Path> newJars) {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<String> oldExports = listExports(oldJars);
    List<String> newExports = listExports(newJars);
    SortedSet<String> found = new TreeSet<>();
    for (JApiClass type :
        new JarArchiveComparator(options).compare(toArchives(oldJars), toArchives(newJars))) {
      String name = type.getFullyQualifiedName();
      String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      if (!oldExports.contains(packageName)
          || isInaccessible(type)
          || type.getChangeStatus() == JApiChangeStatus.NEW) {
        continue;
      }
      if (type.getChangeStatus() == JApiChangeStatus.REMOVED) {
        found.add(name + " CLASS_REMOVED");
      } else if (!newExports.contains(packageName)) {
        found.add(name + " NOT_EXPORTED");
      } else {
        addIncompatibilities(found, name, type);
        type.getSuperclass()
            .getCompatibilityChanges()
            .forEach(change -> addIfIncompatible(found, name, change));
        type.getFields()
            .forEach(field -> addIncompatibilities(found, name + "#" + field.getName(), field));
        Stream.<JApiBehavior>concat(type.getConstructors().stream(), type.getMethods().stream())
            .forEach(
                method ->
                    addIncompatibilities(found, name + "#" + formatSignature(method), method));
      }
    }
    return found;
  }

  private static <T extends JApiCompatibility & JApiHasAccessModifier> void addIncompatibilities(
      SortedSet<String> found, String name, T element) {
    if (isInaccessible(element)) {
      return;
    }
    element.getCompatibilityChanges().forEach(change -> addIfIncompatible(found, name, change));
  }

  private static boolean isInaccessible(JApiHasAccessModifier element) {
    return element
        .getAccessModifier()
        .getOldModifier()
        .filter(
            access ->
                access == AccessModifier.PRIVATE || access == AccessModifier.PACKAGE_PROTECTED)
        .isPresent();
  }

  private static void addIfIncompatible(
      SortedSet<String> found, String name, JApiCompatibilityChange change) {
    if (!change.isBinaryCompatible() || !change.isSourceCompatible()) {
      found.add(name + " " + change.getType());
    }
  }

  private static String formatSignature(JApiBehavior method) {
    return method.getParameters().stream()
        .map(parameter -> parameter.getType().replaceAll(".*\\.", ""))
        .collect(joining(",", method.getName().replaceAll(".*\\.", "") + "(", ")"));
  }

  private static List<String> listExports(List<Path> jars) {
    return ModuleFinder.of(jars.toArray(Path[]::new)).findAll().stream()
        .flatMap(module -> module.descriptor().exports().stream())
        .filter(export -> !export.isQualified())
        .map(Exports::source)
        .toList();
  }

  private static List<JApiCmpArchive> toArchives(List<Path> jars) {
    return jars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "0")).toList();
  }

  private List<Path> compileModule(String directives, String type) throws IOException {
    Path directory = Files.createTempDirectory(tempDirectory, "module");
    JdkTools.run(
        "javac",
        "-d",
        directory,
        Files.writeString(directory.resolve("module-info.java"), "module m {" + directives + "}"),
        Files.writeString(directory.resolve("A.java"), "package p; " + type));
    return List.of(createJar(directory, directory.getFileName().toString()));
  }

  private Path createJar(Path classes, String name) {
    return JdkTools.createJar(tempDirectory.resolve(name + ".jar"), classes);
  }
}
