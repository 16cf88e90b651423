package grotto.server.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.util.JsonFormat;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.GrottoException;
import grotto.filecoin.ProofRequest;
import grotto.server.grpc.AuthInterceptor;
import grotto.server.grpc.Messages;
import grotto.server.net.Tls;
import grotto.server.net.Transport;
import grotto.server.proto.Circom.CircomProof;
import grotto.server.proto.Circom.ProveInputsRequest;
import grotto.server.proto.Circom.WitnessHeader;
import grotto.server.proto.Circom.WitnessPart;
import grotto.server.proto.CircomProverGrpc;
import grotto.server.proto.Cuzk;
import grotto.server.proto.Cuzk.AwaitProofResponse;
import grotto.server.proto.Cuzk.CancelProofRequest;
import grotto.server.proto.Cuzk.EvictSrsRequest;
import grotto.server.proto.Cuzk.EvictSrsResponse;
import grotto.server.proto.Cuzk.GetMetricsRequest;
import grotto.server.proto.Cuzk.GetStatusRequest;
import grotto.server.proto.Cuzk.GetStatusResponse;
import grotto.server.proto.Cuzk.PreloadSrsRequest;
import grotto.server.proto.Cuzk.PreloadSrsResponse;
import grotto.server.proto.Cuzk.ProveRequest;
import grotto.server.proto.ProvingEngineGrpc;
import grotto.server.proto.ProvingEngineGrpc.ProvingEngineBlockingStub;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A gRPC channel to a daemon. Its calls block, and throw {@link GrottoException}. Thread-safe. */
public final class GrpcClient implements AutoCloseable {
  private static final int CHUNK_BYTES = 1 << 20;

  private final Transport transport = new Transport();
  private final ClientSettings settings;
  private final ManagedChannel channel;

  public GrpcClient(ClientSettings settings) {
    this.settings = settings;
    NettyChannelBuilder builder = transport.newChannelBuilder(settings.address());
    if (settings.useTls()) {
      builder.sslContext(Tls.createClientContext(settings.trustedCertificate()));
    } else {
      builder.usePlaintext();
    }
    if (settings.token().isPresent()) {
      settings.requireConfidential("token");
      Metadata headers = new Metadata();
      headers.put(AuthInterceptor.AUTHORIZATION, "Bearer " + settings.token().get());
      builder.intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
    }
    channel = builder.build();
  }

  public GetStatusResponse getStatus() {
    return call(stub -> stub.getStatus(GetStatusRequest.getDefaultInstance()));
  }

  /** Returns the status in protobuf's JSON mapping. */
  public String getStatusJson() throws InvalidProtocolBufferException {
    return JsonFormat.printer()
        .preservingProtoFieldNames()
        .alwaysPrintFieldsWithNoPresence()
        .print(getStatus());
  }

  /** Returns the metrics in Prometheus's text format. */
  public String getMetrics() {
    return call(stub -> stub.getMetrics(GetMetricsRequest.getDefaultInstance()))
        .getPrometheusText();
  }

  public PreloadSrsResponse preloadKey(String name) {
    return call(stub -> stub.preloadSRS(PreloadSrsRequest.newBuilder().setCircuitId(name).build()));
  }

  public EvictSrsResponse evictKey(String name) {
    return call(stub -> stub.evictSRS(EvictSrsRequest.newBuilder().setCircuitId(name).build()));
  }

  /** Returns false if the job had already finished. */
  public boolean cancelJob(String id) {
    return call(stub -> stub.cancelProof(CancelProofRequest.newBuilder().setJobId(id).build()))
        .getWasRunning();
  }

  /** Proves a Filecoin request, and returns the reply of a completed job. */
  public AwaitProofResponse proveRequest(ProofRequest request, CallOptions options) {
    ProveRequest message =
        ProveRequest.newBuilder()
            .setSubmit(
                Messages.toMessage(request)
                    .setRequestId(options.requestId())
                    .setPriority(toMessagePriority(options)))
            .build();
    AwaitProofResponse result =
        call(stub -> stub.withDeadline(toDeadline(options)).prove(message)).getResult();
    if (result.getStatus() != AwaitProofResponse.Status.COMPLETED) {
      throw toException(
          Status.fromCodeValue(result.getErrorCode()).withDescription(result.getErrorMessage()));
    }
    return result;
  }

  /** Streams a {@code .wtns} file, and returns its proof. */
  public CircomProof proveWitness(String key, Path file, CallOptions options)
      throws IOException, InterruptedException {
    settings.requireConfidential("witness");
    try (InputStream in = Files.newInputStream(file)) {
      BlockingClientCall<WitnessPart, CircomProof> call =
          CircomProverGrpc.newBlockingV2Stub(channel).withDeadline(toDeadline(options)).prove();
      WitnessPart part = WitnessPart.newBuilder().setHeader(toHeader(key, options)).build();
      while (call.write(part) && (part.hasHeader() || part.getChunk().size() == CHUNK_BYTES)) {
        ByteString chunk = UnsafeByteOperations.unsafeWrap(in.readNBytes(CHUNK_BYTES));
        part = WitnessPart.newBuilder().setChunk(chunk).build();
      }
      call.halfClose();
      return requireNonNull(call.read());
    } catch (StatusException e) {
      throw toException(e.getStatus());
    }
  }

  /** Sends the circuit's input JSON, and returns its proof. */
  public CircomProof proveInputs(String key, byte[] json, CallOptions options) {
    settings.requireConfidential("input");
    ProveInputsRequest request =
        ProveInputsRequest.newBuilder()
            .setHeader(toHeader(key, options))
            .setInputJson(ByteString.copyFrom(json))
            .build();
    try {
      return CircomProverGrpc.newBlockingV2Stub(channel)
          .withDeadline(toDeadline(options))
          .proveInputs(request);
    } catch (StatusException e) {
      throw toException(e.getStatus());
    }
  }

  private static WitnessHeader toHeader(String key, CallOptions options) {
    return WitnessHeader.newBuilder()
        .setKey(key)
        .setRequestId(options.requestId())
        .setPriority(toMessagePriority(options))
        .build();
  }

  private static Cuzk.Priority toMessagePriority(CallOptions options) {
    return options.priority() == null
        ? Cuzk.Priority.PRIORITY_UNSPECIFIED
        : Cuzk.Priority.valueOf(options.priority().name());
  }

  private static @Nullable Deadline toDeadline(CallOptions options) {
    return options.timeout() == null
        ? null
        : Deadline.after(options.timeout().toMillis(), TimeUnit.MILLISECONDS);
  }

  private <T> T call(Function<ProvingEngineBlockingStub, T> rpc) {
    try {
      return rpc.apply(ProvingEngineGrpc.newBlockingStub(channel));
    } catch (StatusRuntimeException e) {
      throw toException(e.getStatus());
    }
  }

  private GrottoException toException(Status status) {
    Throwable cause = status.getCause();
    String reason =
        cause == null ? status.getDescription() : Throwables.getRootCause(cause).getMessage();
    String message = settings.address() + ": " + reason;
    return switch (status.getCode()) {
      case FAILED_PRECONDITION -> new FalseStatementException(message);
      case INVALID_ARGUMENT,
          NOT_FOUND,
          ABORTED,
          UNAUTHENTICATED,
          PERMISSION_DENIED,
          UNIMPLEMENTED ->
          new BadInputException(message);
      case UNAVAILABLE ->
          new BackendException(cause == null ? message : "no daemon answers at " + message);
      default -> new BackendException(message);
    };
  }

  @Override
  public void close() {
    channel.shutdownNow();
    transport.close();
  }
}
