package grotto.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import grotto.api.backend.Backend;
import grotto.api.backend.Limits;
import grotto.api.conformance.Check;
import grotto.api.conformance.Conformance;
import grotto.backend.cpu.field.KernelMode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CpuBackendTest {
  @TestFactory
  Stream<DynamicTest> conforms() {
    return selectChecks(new CpuBackend(), 12, List.of(""));
  }

  /** Inputs this small would otherwise run only on the scalar kernels. */
  @TestFactory
  Stream<DynamicContainer> conformsInEveryKernelMode() {
    return Stream.of(KernelMode.VECTOR, KernelMode.PORTABLE)
        .map(
            mode ->
                dynamicContainer(
                    mode.name(),
                    selectChecks(new CpuBackend(mode), 8, List.of("NTT of", "opposite"))));
  }

  /** Returns the checks whose names contain one of {@code filters}, each of which must match. */
  private static Stream<DynamicTest> selectChecks(
      Backend backend, int maxLog, List<String> filters) {
    Limits limits = new Limits(3, Long.MAX_VALUE, Long.MAX_VALUE);
    Stream<Check> stream =
        Conformance.checks(backend, backend.devices().getFirst(), limits, maxLog);
    List<Check> checks = stream.toList();
    for (String filter : filters) {
      assertThat(checks).extracting(Check::name).anyMatch(name -> name.contains(filter));
    }
    return checks.stream()
        .filter(check -> filters.stream().anyMatch(check.name()::contains))
        .map(check -> dynamicTest(check.name(), check.body()::run))
        .onClose(stream::close);
  }
}
