package grotto.backend.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import grotto.api.BackendException;
import grotto.api.backend.Backend;
import grotto.api.backend.Limits;
import grotto.api.conformance.Conformance;
import grotto.api.curve.Curve;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.source.KernelFile;
import grotto.backend.gpu.source.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class CudaBackendTest {
  private static final int CUDA_VERSION = 13;
  private static final Pattern KERNEL = Pattern.compile("(?m)^KERNEL (\\w+)");

  @Test
  @Tag("nvrtc")
  void everyKernelCompilesForEveryField() {
    listSources("sm_90", Curve.values()).parallelStream().forEach(CudaBackendTest::compile);
  }

  @Test
  @Tag("nvrtc")
  void kernelsCompileForTheOldestArchitecture() {
    listSources("sm_75", Curve.BN254).parallelStream().forEach(CudaBackendTest::compile);
  }

  @Test
  @Tag("nvrtc")
  void compileErrorIncludesTheLog() {
    assertThatThrownBy(
            () ->
                NvrtcSelector.ofProcess()
                    .select(CUDA_VERSION, 90)
                    .compile("int a = absent;", "sm_90", 32))
        .isInstanceOf(BackendException.class)
        .hasMessageContaining("absent");
  }

  @TestFactory
  @Tag("gpu")
  Stream<DynamicTest> conforms() {
    Backend backend = new CudaBackend();
    return Conformance.checks(backend, backend.devices().getFirst(), Limits.none(), 23)
        .map(check -> dynamicTest(check.name(), check.body()::run));
  }

  private static List<KernelSource> listSources(String architecture, Curve... curves) {
    DeviceProperties properties =
        new DeviceProperties(
            architecture, DeviceProperties.Kind.PTX, 1, 1024, 48 << 10, Long.MAX_VALUE);
    List<KernelSource> sources = new ArrayList<>();
    for (KernelFile file : KernelFile.values()) {
      if (file.fields(Curve.BN254).isEmpty()) {
        sources.add(new KernelSource(file, null, properties));
      }
      for (Curve curve : curves) {
        file.fields(curve).forEach(field -> sources.add(new KernelSource(file, field, properties)));
      }
    }
    return sources;
  }

  private static void compile(KernelSource source) {
    String text = source.generateText();
    byte[] binary =
        NvrtcSelector.ofProcess()
            .select(CUDA_VERSION, 90)
            .compile(text, source.properties().target(), source.registers());
    List<String> kernels = KERNEL.matcher(text).results().map(match -> match.group(1)).toList();
    assertThat(new String(binary, ISO_8859_1)).as("%s", source).contains(kernels);
  }
}
