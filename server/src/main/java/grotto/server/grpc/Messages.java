package grotto.server.grpc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.hash.Funnels;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import grotto.api.BadInputException;
import grotto.filecoin.ProofRequest;
import grotto.filecoin.circuit.ProofKind;
import grotto.prover.engine.Priority;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.EncodedOutcome;
import grotto.server.jobs.JobTimes;
import grotto.server.jobs.Submission;
import grotto.server.proto.Cuzk;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.SubmitProofRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** Converts between cuzk's messages and Grotto's types. */
public final class Messages {
  private static final ImmutableBiMap<Cuzk.ProofKind, ProofKind> KINDS =
      ImmutableBiMap.of(
          Cuzk.ProofKind.POREP_SEAL_COMMIT, ProofKind.POREP,
          Cuzk.ProofKind.SNAP_DEALS_UPDATE, ProofKind.SNAP,
          Cuzk.ProofKind.WINDOW_POST_PARTITION, ProofKind.WINDOW_POST,
          Cuzk.ProofKind.WINNING_POST, ProofKind.WINNING_POST);

  private Messages() {}

  /** Returns the message of a request. They share their buffers. */
  public static SubmitProofRequest.Builder toMessage(ProofRequest request) {
    return SubmitProofRequest.newBuilder()
        .setProofKind(requireNonNull(KINDS.inverse().get(request.kind())))
        .setSectorSize(request.sectorSize())
        .setRegisteredProof(request.registeredProof())
        .setVanillaProof(UnsafeByteOperations.unsafeWrap(request.vanillaProof()))
        .addAllVanillaProofs(
            request.vanillaProofs().stream().map(UnsafeByteOperations::unsafeWrap).toList())
        .setSectorNumber(request.sectorNumber())
        .setMinerId(request.minerId())
        .setRandomness(UnsafeByteOperations.unsafeWrap(request.randomness()))
        .setPartitionIndex(request.partitionIndex())
        .setCommROld(UnsafeByteOperations.unsafeWrap(request.commROld()))
        .setCommRNew(UnsafeByteOperations.unsafeWrap(request.commRNew()))
        .setCommDNew(UnsafeByteOperations.unsafeWrap(request.commDNew()));
  }

  static ProofRequest toRequest(SubmitProofRequest message) {
    ProofKind kind = KINDS.get(message.getProofKind());
    if (kind == null) {
      throw new BadInputException("unknown proof kind " + message.getProofKindValue());
    }
    return new ProofRequest(
        kind,
        message.getSectorSize(),
        message.getRegisteredProof(),
        message.getVanillaProof().asReadOnlyByteBuffer(),
        message.getVanillaProofsList().stream().map(ByteString::asReadOnlyByteBuffer).toList(),
        message.getSectorNumber(),
        message.getMinerId(),
        message.getRandomness().asReadOnlyByteBuffer(),
        message.getPartitionIndex(),
        message.getCommROld().asReadOnlyByteBuffer(),
        message.getCommRNew().asReadOnlyByteBuffer(),
        message.getCommDNew().asReadOnlyByteBuffer());
  }

  /** Describes the current call's request. */
  static Submission toSubmission(
      String requestId, Cuzk.Priority priority, Supplier<HashCode> payloadDigest) {
    if (priority == Cuzk.Priority.UNRECOGNIZED) {
      throw new BadInputException("unknown priority; expected a value from 0 to 4");
    }
    return new Submission(
        UploadInterceptor.CLIENT.get(),
        requestId,
        priority == Cuzk.Priority.PRIORITY_UNSPECIFIED ? null : Priority.valueOf(priority.name()),
        payloadDigest,
        UploadTracer.UPLOAD.get());
  }

  static HashCode computeDigest(MessageLite message, ByteString attachment) {
    Hasher hasher = Hashing.sha256().newHasher().putInt(message.getSerializedSize());
    try {
      message.writeTo(Funnels.asOutputStream(hasher));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    attachment.asReadOnlyByteBufferList().forEach(hasher::putBytes);
    return hasher.hash();
  }

  static AwaitProofResponse toResponse(String jobId, EncodedOutcome outcome) {
    JobTimes times = outcome.times();
    AwaitProofResponse.Builder response =
        AwaitProofResponse.newBuilder()
            .setJobId(jobId)
            .setProof(ByteString.copyFrom(outcome.proofs()))
            .setQueueWaitMs(times.queue().toMillis())
            .setSrsLoadMs(times.keyLoad().toMillis())
            .setSynthesisMs(times.witness().toMillis())
            .setGpuComputeMs(times.device().toMillis())
            .setTotalMs(times.total().toMillis());
    ServiceException failure = outcome.failure();
    if (failure == null) {
      return response.setStatus(AwaitProofResponse.Status.COMPLETED).build();
    }
    return response
        .setErrorMessage(failure.getMessage())
        .setErrorCode(Replies.toStatus(failure).getCode().value())
        .setStatus(
            failure.code() == ErrorCode.CANCELLED
                ? AwaitProofResponse.Status.CANCELLED
                : AwaitProofResponse.Status.FAILED)
        .build();
  }
}
