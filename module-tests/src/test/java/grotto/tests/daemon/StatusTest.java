package grotto.tests.daemon;

import static grotto.tests.daemon.TestKeys.newPost;
import static org.assertj.core.api.Assertions.assertThat;

import grotto.server.proto.Cuzk.GetStatusRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class StatusTest extends DaemonFixture {
  private static final String MARKUP = "<script>alert(\"x\")</script>'\n";

  private HttpResponse<String> fetchPath(String path) throws IOException, InterruptedException {
    try (HttpClient client = HttpClient.newHttpClient()) {
      URI uri = URI.create(daemon.statusUrl().orElseThrow() + path);
      return client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }
  }

  @Test
  void missingParameterFilesShowBeforeTheFirstJob() throws Exception {
    startDaemon("status_listen = '127.0.0.1:0'");
    assertThat(engine.getStatus(GetStatusRequest.getDefaultInstance()).getMissingCircuitsList())
        .containsExactlyInAnyOrder("porep-2k", "snap-2k", "winning-2k");
    assertThat(fetchPath("status").body()).contains("\"missing_circuits\":[\"porep-2k\"");
    assertThat(fetchPath("").body()).contains("Missing parameter files", "winning-2k");
    assertThat(fetchPath("metrics").body())
        .contains("grotto_parameter_file_missing{circuit=\"winning-2k\"} 1")
        .doesNotContain("circuit=\"wpost-2k\"");
  }

  @Test
  void pageJsonAndMetricsShowAJobAndKeepItsIdAsText() throws Exception {
    startDaemon("status_listen = '127.0.0.1:0'");
    blockDevices();
    engine.submitProof(newPost(MARKUP, 1));
    while (!fetchPath("status").body().contains("proving")) {
      Thread.sleep(2);
    }

    HttpResponse<String> reply = fetchPath("status");
    assertThat(reply.headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
    JsonNode status = JsonMapper.shared().readTree(reply.body());
    assertThat(status.propertyNames())
        .contains(
            "uptime_secs",
            "memory",
            "synthesis",
            "pipelines",
            "gpu_workers",
            "allocations",
            "counters",
            "buffers");
    assertThat(status.at("/pipelines/0/job_id").asString()).isEqualTo(MARKUP);
    assertThat(status.at("/pipelines/0/partitions/0/state").asString()).isEqualTo("gpu");
    assertThat(status.at("/gpu_workers/0/current_job").asString()).isEqualTo(MARKUP);
    assertThat(status.at("/gpu_workers").size()).isEqualTo(4);
    assertThat(status.at("/allocations/srs/0/circuit_id").asString()).isEqualTo("wpost-2k");
    assertThat(status.at("/allocations/srs/0/evictable").asBoolean()).isFalse();

    assertThat(fetchPath("").body())
        .contains("&lt;script&gt;alert(&quot;x&quot;)", "GPU 1")
        .doesNotContain("<script");
    assertThat(fetchPath("nothing").statusCode()).isEqualTo(404);

    unblockDevices.countDown();
    awaitIdle();
    assertThat(fetchPath("metrics").body())
        .doesNotContain("script")
        .contains(
            "# TYPE cuzk_proofs_completed_total counter",
            "# TYPE cuzk_proofs_completed counter",
            "# TYPE cuzk_proofs_failed counter",
            "\ncuzk_proofs_completed_total 1",
            "\ncuzk_proofs_failed_total 0",
            "\ncuzk_uptime_seconds ",
            "\ncuzk_queue_depth 0",
            "\ncuzk_running_jobs 0",
            "\ncuzk_gpu_workers 4",
            "\ncuzk_proofs_completed{proof_kind=\"window_post\"} 1",
            "\ncuzk_proofs_failed{proof_kind=\"porep_c2\"} 0",
            "\ncuzk_proof_duration_seconds_count{proof_kind=\"window_post\"} 1",
            "\ncuzk_proof_duration_seconds_sum{proof_kind=\"snap_update\"} 0");
  }
}
