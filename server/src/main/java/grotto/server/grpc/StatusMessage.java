package grotto.server.grpc;

import grotto.filecoin.circuit.CircuitId;
import grotto.prover.engine.EngineStatus.DeviceStatus;
import grotto.prover.engine.EngineStatus.KeyStatus;
import grotto.server.jobs.JobKind;
import grotto.server.jobs.Snapshot;
import grotto.server.proto.Cuzk.GPUStatus;
import grotto.server.proto.Cuzk.GetStatusResponse;
import grotto.server.proto.Cuzk.QueueStatus;
import grotto.server.proto.Cuzk.SRSStatus;

/** A snapshot as cuzk's reply to GetStatus. Its "pinned memory" is the engine's host budget. */
final class StatusMessage {
  private StatusMessage() {}

  static GetStatusResponse of(Snapshot snapshot) {
    GetStatusResponse.Builder reply =
        GetStatusResponse.newBuilder()
            .setTotalProofsCompleted(snapshot.sumCounters().completed())
            .setTotalProofsFailed(snapshot.sumCounters().failed())
            .setUptimeSeconds(snapshot.uptime().toSeconds())
            .setPinnedMemoryBytes(snapshot.engine().memory().used())
            .setPinnedMemoryLimitBytes(snapshot.engine().memory().budget());
    snapshot.engine().devices().forEach(device -> reply.addGpus(toGpuStatus(device, snapshot)));
    for (KeyStatus key : snapshot.engine().keys()) {
      reply.addLoadedSrs(
          SRSStatus.newBuilder()
              .setCircuitId(key.name())
              .setTier(key.devices() > 0 ? SRSStatus.Tier.HOT : SRSStatus.Tier.WARM)
              .setSizeBytes(key.pointBytes())
              .setRefCount(key.users()));
    }
    for (JobKind kind : JobKind.values()) {
      reply.addQueues(
          QueueStatus.newBuilder()
              .setProofKind(kind.toString())
              .setPending(snapshot.countJobs(job -> job.kind() == kind && !job.hasStarted()))
              .setInProgress(snapshot.countJobs(job -> job.kind() == kind && job.hasStarted())));
    }
    for (CircuitId circuit : snapshot.missingCircuits()) {
      reply.addMissingCircuits(circuit.toString());
    }
    return reply.build();
  }

  private static GPUStatus toGpuStatus(DeviceStatus device, Snapshot snapshot) {
    GPUStatus.Builder gpu =
        GPUStatus.newBuilder()
            .setOrdinal(device.info().index())
            .setName(
                Snapshot.formatName(device) + (device.disabledReason() == null ? "" : ", retired"))
            .setVramTotalBytes(device.budgetBytes())
            .setVramFreeBytes(Math.max(0, device.budgetBytes() - device.usedBytes()));
    if (!device.running().isEmpty()) {
      String id = device.running().getFirst().job().label();
      gpu.setCurrentJobId(id);
      snapshot.findJob(id).ifPresent(job -> gpu.setCurrentProofKind(job.kind().toString()));
    }
    return gpu.build();
  }
}
