package grotto.app.daemon.client;

import static grotto.api.internal.ByteSizes.formatBytes;

import grotto.app.common.Reports;
import grotto.server.client.GrpcClient;
import grotto.server.proto.Cuzk.EvictSrsResponse;
import grotto.server.proto.Cuzk.GPUStatus;
import grotto.server.proto.Cuzk.GetStatusResponse;
import grotto.server.proto.Cuzk.PreloadSrsResponse;
import grotto.server.proto.Cuzk.QueueStatus;
import grotto.server.proto.Cuzk.SRSStatus;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code grotto client} group of commands. */
@Command(
    name = "client",
    description = "Talk to a running daemon.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = ProveCommand.class,
    footer = {"%nExample:", "  grotto client status -a 127.0.0.1:9820"})
public final class ClientCommand {
  private static final String KEY_DESCRIPTION =
      "A Filecoin circuit, such as porep-32g, or a circom key's name.";

  private ClientCommand() {}

  @Command(
      description = "Show the daemon's devices, keys and queues.",
      footer = {"%nExample:", "  grotto client status --json"})
  void status(
      @Mixin ClientOptions client,
      @Option(names = "--json", description = "Print the reply as JSON.") boolean json)
      throws IOException {
    try (GrpcClient daemon = client.connect()) {
      System.out.println(json ? daemon.getStatusJson() : formatStatus(daemon.getStatus()));
    }
  }

  @Command(
      description = "Print the daemon's metrics, in Prometheus's format.",
      footer = {"%nExample:", "  grotto client metrics | grep faults"})
  void metrics(@Mixin ClientOptions client) {
    System.out.print(call(client, GrpcClient::getMetrics));
  }

  @Command(
      description = "Load a key on every device, and wait for that.",
      footer = {"%nExample:", "  grotto client preload porep-32g"})
  void preload(
      @Mixin ClientOptions client,
      @Parameters(paramLabel = "KEY", description = KEY_DESCRIPTION) String key) {
    PreloadSrsResponse reply = call(client, daemon -> daemon.preloadKey(key));
    System.out.println(
        reply.getAlreadyLoaded() ? "Already loaded" : "Loaded in " + reply.getLoadTimeMs() + " ms");
  }

  @Command(
      description = "Free a key that no job needs.",
      footer = {"%nExample:", "  grotto client evict snap-32g"})
  void evict(
      @Mixin ClientOptions client,
      @Parameters(paramLabel = "KEY", description = KEY_DESCRIPTION) String key) {
    EvictSrsResponse reply = call(client, daemon -> daemon.evictKey(key));
    System.out.println(
        reply.getWasLoaded() ? "Freed " + formatBytes(reply.getFreedBytes()) : "Not loaded");
  }

  @Command(
      description = "Cancel a job for all its callers.",
      footer = {"%nExample:", "  grotto client cancel porep-1000-17"})
  void cancel(
      @Mixin ClientOptions client,
      @Parameters(paramLabel = "JOB", description = "Its id.") String id) {
    boolean stopped = call(client, daemon -> daemon.cancelJob(id));
    System.out.println(stopped ? "Cancelled" : "Already finished");
  }

  private static <T> T call(ClientOptions client, Function<GrpcClient, T> rpc) {
    try (GrpcClient daemon = client.connect()) {
      return rpc.apply(daemon);
    }
  }

  private static String formatStatus(GetStatusResponse status) {
    Map<String, String> rows = new LinkedHashMap<>();
    rows.put("uptime", status.getUptimeSeconds() + " s");
    rows.put(
        "jobs",
        status.getTotalProofsCompleted() + " proved, " + status.getTotalProofsFailed() + " failed");
    rows.put(
        "host memory",
        formatBytes(status.getPinnedMemoryBytes())
            + " of "
            + formatBytes(status.getPinnedMemoryLimitBytes()));
    for (GPUStatus gpu : status.getGpusList()) {
      rows.put(
          "device " + gpu.getOrdinal(),
          "%s, %s free of %s, %s"
              .formatted(
                  gpu.getName(),
                  formatBytes(gpu.getVramFreeBytes()),
                  formatBytes(gpu.getVramTotalBytes()),
                  gpu.getCurrentJobId().isEmpty() ? "idle" : "proving " + gpu.getCurrentJobId()));
    }
    for (SRSStatus key : status.getLoadedSrsList()) {
      rows.put(
          "key " + key.getCircuitId(),
          formatBytes(key.getSizeBytes()) + ", " + key.getRefCount() + " jobs");
    }
    for (QueueStatus queue : status.getQueuesList()) {
      rows.put(
          queue.getProofKind(),
          queue.getInProgress() + " running, " + queue.getPending() + " waiting");
    }
    if (status.getMissingCircuitsCount() > 0) {
      rows.put("missing parameters", String.join(", ", status.getMissingCircuitsList()));
    }
    rows.replaceAll((_, text) -> Reports.toSingleLine(text));
    return Reports.formatTable(rows);
  }
}
