package grotto.app.daemon;

import grotto.app.common.Logging;
import grotto.server.lotus.LotusWorker;
import grotto.server.lotus.MinerApiInfo;
import grotto.server.lotus.WorkerRole;
import grotto.server.net.Address;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code grotto lotus-worker}. */
@Command(
    name = "lotus-worker",
    description = "Prove for the lotus-miner in MINER_API_INFO, as a remote worker.",
    footer = {"%nExample:", "  grotto lotus-worker --sealing --windowpost --winningpost"})
public final class LotusWorkerCommand implements Callable<Integer> {
  @Option(
      names = {"-l", "--listen"},
      paramLabel = "HOST:PORT",
      description = "Where the miner reaches this worker (default: 127.0.0.1:3456).")
  private String listen = "127.0.0.1:3456";

  @Option(
      names = "--sealing",
      description = "Prove PoReps and SnapDeals (default, unless a PoSt flag is given).")
  private boolean sealing;

  @Option(names = "--windowpost", description = "Prove WindowPoSts.")
  private boolean windowPost;

  @Option(names = "--winningpost", description = "Prove WinningPoSts.")
  private boolean winningPost;

  @Mixin private final AdapterOptions options = new AdapterOptions();

  @Override
  public Integer call() throws IOException {
    Logging.asService();
    MinerApiInfo miner = MinerApiInfo.parse(System.getenv().getOrDefault("MINER_API_INFO", ""));
    LotusWorker worker =
        LotusWorker.start(
            options.readSettings(),
            options.createEngineBuilder(),
            miner,
            Address.parse(listen),
            selectRoles());
    return ServiceLifecycle.run(worker, worker::drain, worker::awaitTermination);
  }

  private Set<WorkerRole> selectRoles() {
    Set<WorkerRole> roles = EnumSet.noneOf(WorkerRole.class);
    if (windowPost) {
      roles.add(WorkerRole.WINDOW_POST);
    }
    if (winningPost) {
      roles.add(WorkerRole.WINNING_POST);
    }
    if (sealing || roles.isEmpty()) {
      roles.add(WorkerRole.SEALING);
    }
    return roles;
  }
}
