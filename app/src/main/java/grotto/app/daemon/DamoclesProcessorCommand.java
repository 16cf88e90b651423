package grotto.app.daemon;

import grotto.api.internal.Futures;
import grotto.app.common.ExitCodes;
import grotto.app.common.Logging;
import grotto.filecoin.ProofRequest;
import grotto.server.DaemonSettings;
import grotto.server.client.CallOptions;
import grotto.server.client.ClientSettings;
import grotto.server.client.GrpcClient;
import grotto.server.damocles.DamoclesProcessor;
import grotto.server.damocles.DamoclesStage;
import grotto.server.embedded.EmbeddedService;
import grotto.server.net.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code grotto damocles-processor}. */
@Command(
    name = "damocles-processor",
    description = "Prove for a damocles-worker, as an external processor.",
    footer = {"%nExample:", "  grotto damocles-processor c2 --daemon 127.0.0.1:9820"})
public final class DamoclesProcessorCommand implements Callable<Integer> {
  @Parameters(paramLabel = "STAGE", description = "c2 or snap_prove.")
  private DamoclesStage stage = DamoclesStage.C2;

  @Option(
      names = "--daemon",
      paramLabel = "ADDRESS",
      description = "Forward to the daemon at unix:///path, host:port or https://host:port.")
  private @Nullable String daemonAddress;

  @Mixin private final AdapterOptions options = new AdapterOptions();

  @Override
  public Integer call() {
    Logging.asService();
    DaemonSettings settings = options.readSettings();
    if (daemonAddress != null) {
      var client =
          new ClientSettings(
              Address.parse(daemonAddress),
              daemonAddress.startsWith("https://"),
              Optional.empty(),
              settings.policy().token());
      try (GrpcClient daemon = new GrpcClient(client)) {
        CallOptions defaults = new CallOptions("", null, null);
        serve(settings, request -> daemon.proveRequest(request, defaults).getProof().toByteArray());
      }
      return ExitCodes.DONE;
    }
    try (EmbeddedService service = new EmbeddedService(settings, options.createEngineBuilder())) {
      // Damocles restarts a processor that exits, so a lost device must end the process.
      Futures.join(
          CompletableFuture.anyOf(
              service.onFailure(),
              CompletableFuture.runAsync(
                  () -> serve(settings, service::prove), Thread.ofPlatform().daemon()::start)));
    }
    return ExitCodes.DONE;
  }

  private void serve(DaemonSettings settings, Function<ProofRequest, byte[]> prover) {
    try {
      new DamoclesProcessor(stage, prover, System.out, settings.maxRequestBytes()).serve(System.in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
