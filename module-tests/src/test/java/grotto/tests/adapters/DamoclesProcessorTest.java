package grotto.tests.adapters;

import static grotto.tests.adapters.DamoclesTasks.formatCommitTask;
import static grotto.tests.adapters.DamoclesTasks.formatUpdateTask;
import static grotto.tests.adapters.DamoclesTasks.readFixture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import grotto.filecoin.FilecoinStatement;
import grotto.filecoin.ProofRequest;
import grotto.server.damocles.DamoclesProcessor;
import grotto.server.damocles.DamoclesStage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The protocol, with a prover that only compares each statement with the fixture's. */
@Timeout(300)
class DamoclesProcessorTest {
  private static final int MAX_BYTES = 4 << 20;

  private static List<String> serve(
      DamoclesStage stage, Function<ProofRequest, byte[]> prover, String... lines)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new DamoclesProcessor(stage, prover, out, MAX_BYTES)
        .serve(new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)));
    return out.toString(UTF_8).lines().toList();
  }

  private static String formatRequest(int id, String task) {
    return "{\"id\":" + id + ",\"task\":" + task + "}";
  }

  private static Function<ProofRequest, byte[]> expectStatement(ProofRequest expected) {
    return request -> {
      assertThat(request.minerId()).isIn(0L, expected.minerId());
      assertThat(FilecoinStatement.decode(request).publicInputs(0))
          .isEqualTo(FilecoinStatement.decode(expected).publicInputs(0));
      return new byte[] {1, (byte) 255};
    };
  }

  @Test
  void answersBothStagesInDamoclessFormat() throws IOException {
    ProofRequest commit = readFixture("porep-2k");
    assertThat(
            serve(
                DamoclesStage.C2,
                expectStatement(commit),
                formatRequest(7, formatCommitTask(commit))))
        .containsExactly(
            "c2 processor ready", "{\"id\":7,\"err_msg\":null,\"output\":{\"proof\":[1,255]}}");
    ProofRequest update = readFixture("snap-2k");
    assertThat(
            serve(
                DamoclesStage.SNAP_PROVE,
                expectStatement(update),
                formatRequest(8, formatUpdateTask(update))))
        .containsExactly(
            "snap_prove processor ready", "{\"id\":8,\"err_msg\":null,\"output\":[1,255]}");
  }

  @Test
  void provesSeveralRequestsConcurrently() throws IOException {
    String task = formatUpdateTask(readFixture("snap-2k"));
    CountDownLatch allStarted = new CountDownLatch(2);
    Function<ProofRequest, byte[]> prover =
        _ -> {
          allStarted.countDown();
          Uninterruptibles.awaitUninterruptibly(allStarted);
          return new byte[0];
        };
    assertThat(
            serve(DamoclesStage.SNAP_PROVE, prover, formatRequest(1, task), formatRequest(2, task)))
        .filteredOn(line -> line.contains("\"err_msg\":null"))
        .hasSize(2);
  }

  @Test
  void answersEachBadRequestWithAnErrorAndContinues() throws IOException {
    ProofRequest update = readFixture("snap-2k");
    String task = formatUpdateTask(update);
    List<String> replies =
        serve(
            DamoclesStage.SNAP_PROVE,
            expectStatement(update),
            "not JSON",
            formatRequest(1, task).substring(0, 200),
            formatRequest(2, task.replace("\"comm_r_old\":[", "\"comm_r_old\":[256,")),
            formatRequest(3, "{}"),
            formatRequest(4, "{\"comm_r_old\":[" + "0,".repeat(MAX_BYTES) + "0]}"),
            formatRequest(5, task));
    assertThat(replies.stream().skip(1).sorted())
        .satisfiesExactly(
            reply -> assertThat(reply).startsWith("{\"id\":0,\"err_msg\":\""),
            reply -> assertThat(reply).startsWith("{\"id\":1,\"err_msg\":\""),
            reply -> assertThat(reply).contains("comm_r_old holds 256"),
            reply -> assertThat(reply).contains("the task has no registered_proof"),
            reply -> assertThat(reply).contains("\"id\":4", "exceeds the limit"),
            reply -> assertThat(reply).contains("\"output\":[1,255]"));
  }
}
