package grotto.server.grpc;

import grotto.server.net.AccessPolicy;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;

/** Rejects a call before its request is read. The health check needs no token. */
public record AuthInterceptor(AccessPolicy policy) implements ServerInterceptor {
  public static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    boolean isHealthCheck =
        HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName());
    Status error;
    if (!policy.isPeerAllowed(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR))) {
      error = Status.PERMISSION_DENIED.withDescription("not in daemon.allowed_networks");
    } else if (!isHealthCheck && !policy.isAuthorized(headers.get(AUTHORIZATION))) {
      error = Status.UNAUTHENTICATED.withDescription("the token is missing or wrong");
    } else {
      return next.startCall(call, headers);
    }
    call.close(error, new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
