package grotto.tests.filecoin;

import static grotto.tests.filecoin.FilecoinPeer.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.ParameterFiles;
import grotto.tests.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParameterCacheIT {
  @Test
  void theEnvironmentNamesTheDirectoryWhoseTestKeysNeedTheFlag(@TempDir Path directory)
      throws IOException {
    Path key =
        new ParameterFiles(directory).verifyingKey(FilecoinFamily.parseCircuitId("wpost-2k"));
    Files.copy(SEALED.resolve("wpost-2k.vk"), key);
    Launcher grotto = Launcher.grotto().in(SEALED).with("FIL_PROOFS_PARAMETER_CACHE", directory);

    Object[] verify = {"filecoin", "verify", "wpost-2k.json", "wpost-2k.proof"};

    assertThat(grotto.run(verify).failsWith(2)).contains(key.toString(), "is not the network's");
    assertThat(grotto.run(ObjectArrays.concat(verify, "--allow-test-params")).succeeds())
        .contains("Valid proof");
  }
}
