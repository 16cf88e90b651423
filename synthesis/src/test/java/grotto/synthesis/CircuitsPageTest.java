package grotto.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the examples of docs/circuits.md. */
class CircuitsPageTest {
  private static final Pattern EXAMPLE = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
  private static final String TEMPLATE =
      """
      import grotto.api.circuit.*;
      import grotto.api.curve.*;
      import grotto.api.field.*;
      import grotto.api.r1cs.*;
      import grotto.synthesis.*;
      import grotto.synthesis.gadget.*;
      import java.util.*;

      public class Page {
        public static List<String> run() {
          EXAMPLES
          var failures = new ArrayList<String>();
          Checker.violations(compiled.shape(), witness, 1).forEach(v -> failures.add("" + v));
          for (Circuit circuit : List.of(cubic, hundredPreimages)) {
            CompiledCircuit.compile(Curve.BN254, circuit).check(circuit).ifPresent(failures::add);
          }
          return failures;
        }
      }
      """;

  @Test
  void examplesCompileAndAreSatisfied(@TempDir Path classes) throws Exception {
    String page = Files.readString(Path.of(System.getProperty("grotto.root"), "docs/circuits.md"));
    String examples =
        EXAMPLE.matcher(page).results().map(match -> match.group(1)).collect(Collectors.joining());
    var source =
        SimpleJavaFileObject.forSource(
            URI.create("string:///Page.java"), TEMPLATE.replace("EXAMPLES", examples));
    List<String> options = List.of("-d", classes.toString());
    var compiler = ToolProvider.getSystemJavaCompiler();
    assertThat(compiler.getTask(null, null, null, options, null, List.of(source)).call()).isTrue();

    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      assertThat(loader.loadClass("Page").getMethod("run").invoke(null)).isEqualTo(List.of());
    }
  }
}
