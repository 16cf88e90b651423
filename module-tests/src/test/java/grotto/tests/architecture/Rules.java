package grotto.tests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The architecture, as rules. Each comes with the source of classes that break it. */
final class Rules {
  /** Each module, and the modules that it may use. */
  static final Map<String, List<String>> MODULES =
      Map.ofEntries(
          Map.entry("api", List.of()),
          Map.entry("synthesis", List.of("api")),
          Map.entry("prover", List.of("api", "synthesis")),
          Map.entry("filecoin", List.of("api", "synthesis")),
          Map.entry("backend.cpu", List.of("api")),
          Map.entry("backend.gpu", List.of("api")),
          Map.entry("backend.cuda", List.of("api", "backend.gpu")),
          Map.entry("backend.opencl", List.of("api", "backend.gpu")),
          Map.entry("circom", List.of("api", "synthesis", "prover")),
          Map.entry("server", List.of("api", "synthesis", "prover", "filecoin", "circom")),
          Map.entry("app", List.of("api", "synthesis", "prover", "filecoin", "circom", "server")));

  record Rule(String name, ArchRule rule, List<String> violation) {
    @Override
    public String toString() {
      return name;
    }
  }

  private Rules() {}

  static List<Rule> all() {
    String[] jobService = {in("server.jobs"), in("server.keys"), in("server.errors")};
    List<Rule> rules = new ArrayList<>();
    MODULES.keySet().stream().sorted().map(Rules::restrictDependencies).forEach(rules::add);
    rules.add(confineLibrary("jcuda.Pointer", "jcuda", "backend.cuda"));
    rules.add(confineLibrary("org.jocl.Pointer", "org.jocl", "backend.opencl"));
    rules.add(
        confineLibrary("jdk.incubator.vector.DoubleVector", "jdk.incubator.vector", "backend.cpu"));
    rules.add(confineLibrary("io.micrometer.core.instrument.Tags", "io.micrometer", "server"));
    rules.add(confineLibrary("io.grpc.Status", "io.grpc", "server"));
    rules.add(confineLibrary("com.dylibso.chicory.wasm.Parser", "com.dylibso.chicory", "circom"));
    rules.add(
        new Rule(
            "the job service depends on no adapter",
            noClasses()
                .that()
                .resideInAnyPackage(jobService)
                .should()
                .dependOnClassesThat(
                    resideInAnyPackage("io.grpc..", "io.netty..", "com.google.protobuf..")
                        .or(
                            resideInAPackage(in("server"))
                                .and(not(resideInAnyPackage(jobService))))),
            List.of(createClassSource("server.jobs", "io.grpc.Status other;"))));
    rules.add(
        new Rule(
            "no JDK internals in libraries",
            noClasses()
                .that()
                .resideOutsideOfPackage(in("app"))
                .should(
                    containString(
                        "a JDK-internal name", text -> text.matches("(jdk\\.internal|sun)\\..*"))),
            List.of(
                createClassSource(
                    "backend.cpu", "String name() { return \"jdk.internal.module.Modules\"; }"))));
    rules.add(confineLibrary("picocli.CommandLine", "picocli", "app"));
    Stream.of("cpu", "cuda", "opencl").map(Rules::forbidBackendName).forEach(rules::add);
    rules.add(
        new Rule(
            "no package cycles",
            slices().matching("grotto.(**)").should().beFreeOfCycles(),
            List.of(
                createClassSource("api.left", "grotto.api.right.Violation other;"),
                createClassSource("api.right", "grotto.api.left.Violation other;"))));
    rules.add(
        new Rule(
            "no standard streams in libraries",
            noClasses().that().resideOutsideOfPackage(in("app")).should(ACCESS_STANDARD_STREAMS),
            List.of(createClassSource("prover", "void print() { System.err.println(); }"))));
    rules.add(
        new Rule(
            "no exit from libraries",
            noClasses()
                .that()
                .resideOutsideOfPackage(in("app"))
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class),
            List.of(createClassSource("filecoin", "void quit() { System.exit(1); }"))));
    return rules;
  }

  private static Rule restrictDependencies(String module) {
    String[] allowed =
        Stream.concat(Stream.of(module), MODULES.get(module).stream())
            .map(Rules::in)
            .toArray(String[]::new);
    String forbidden = module.equals("backend.cpu") ? "prover" : "backend.cpu";
    return new Rule(
        module + " uses only " + MODULES.get(module),
        noClasses()
            .that()
            .resideInAPackage(in(module))
            .should()
            .dependOnClassesThat(
                resideInAPackage("grotto..").and(not(resideInAnyPackage(allowed)))),
        List.of(
            createClassSource(module, "grotto." + forbidden + ".Violation other;"),
            createClassSource(forbidden, "")));
  }

  private static Rule confineLibrary(String someClass, String library, String module) {
    return new Rule(
        "only " + module + " uses " + library,
        noClasses()
            .that()
            .resideOutsideOfPackage(in(module))
            .should()
            .dependOnClassesThat()
            .resideInAPackage(library + ".."),
        List.of(createClassSource("prover", someClass + " other;")));
  }

  /** The module table rules out a backend's types; this rules out its name in a string. */
  private static Rule forbidBackendName(String backend) {
    return new Rule(
        "no other module names " + backend,
        noClasses()
            .that()
            .resideOutsideOfPackage(in("backend." + backend))
            .should(
                containString(
                    backend,
                    text -> text.equals(backend) || text.contains("grotto.backend." + backend))),
        List.of(createClassSource("app", "String fallback() { return \"" + backend + "\"; }")));
  }

  private static ArchCondition<JavaClass> containString(
      String description, Predicate<String> matches) {
    return new ArchCondition<>("contain " + description) {
      @Override
      public void check(JavaClass type, ConditionEvents events) {
        readStringConstants(type).stream()
            .filter(matches)
            .map(text -> SimpleConditionEvent.satisfied(type, type.getName() + " has " + text))
            .forEach(events::add);
      }
    };
  }

  private static List<String> readStringConstants(JavaClass type) {
    try (InputStream bytes = type.getSource().orElseThrow().getUri().toURL().openStream()) {
      List<String> strings = new ArrayList<>();
      for (PoolEntry entry : ClassFile.of().parse(bytes.readAllBytes()).constantPool()) {
        if (entry instanceof StringEntry string) {
          strings.add(string.stringValue());
        }
      }
      return strings;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String in(String module) {
    return "grotto." + module + "..";
  }

  private static String createClassSource(String packageName, String members) {
    return "package grotto." + packageName + "; public class Violation { " + members + " }";
  }
}
