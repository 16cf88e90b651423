package grotto.backend.gpu.source;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.api.curve.Curve;
import grotto.backend.gpu.driver.DeviceProperties;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class KernelSourceTest {
  private static final Pattern FUNCTION = Pattern.compile("(?ms)^\\w[^{;]*\\{$.*?^}$");
  private static final String WARP_BARRIER = "reconverge();";

  /** Before sm_70, a full-mask warp barrier is undefined if a thread of the warp has returned. */
  @Test
  void noThreadExitsBeforeAWarpBarrier() {
    DeviceProperties properties =
        new DeviceProperties("sm_61", DeviceProperties.Kind.PTX, 1, 1024, 48 << 10, 1L << 31);
    List<String> functions =
        Arrays.stream(KernelFile.values())
            .map(
                file ->
                    new KernelSource(
                        file,
                        file.fields(Curve.BN254).stream().findFirst().orElse(null),
                        properties))
            .map(source -> source.generateText().replaceAll("//.*", ""))
            .flatMap(text -> FUNCTION.matcher(text).results().map(MatchResult::group))
            .filter(function -> function.contains(WARP_BARRIER))
            .toList();
    assertThat(functions)
        .isNotEmpty()
        .allSatisfy(function -> assertThat(function).doesNotContain("return", "break"));
  }
}
