package grotto.server.grpc;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.Upload;
import grotto.server.net.Address;
import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Ends a call whose upload stalls, exceeds the request budget when decompressed, or would expand
 * without bound when parsed. It sees each message before protobuf does.
 */
final class UploadInterceptor implements ServerInterceptor {
  static final Context.Key<String> CLIENT = Context.key("client");

  private UploadInterceptor() {}

  static ServerServiceDefinition wrapService(BindableService service) {
    return ServerInterceptors.intercept(
        ServerInterceptors.useInputStreamMessages(service.bindService()), new UploadInterceptor());
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> rawCall, Metadata headers, ServerCallHandler<Q, R> next) {
    Upload upload = UploadTracer.UPLOAD.get();
    AbortableCall<Q, R> call = new AbortableCall<>(rawCall);
    try {
      upload.start(stall -> call.close(Replies.toStatus(stall), new Metadata()));
    } catch (ServiceException e) {
      call.close(Replies.toStatus(e), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    String client = Address.getHost(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
    Context context = Context.current().withValue(CLIENT, client);
    return new SimpleForwardingServerCallListener<>(
        Contexts.interceptCall(context, call, headers, next)) {
      @Override
      public void onMessage(Q message) {
        Q checked = call.isClosed() ? null : readMessage(call, message);
        if (checked != null) {
          super.onMessage(checked);
        }
      }

      @Override
      public void onHalfClose() {
        upload.finish();
        if (!call.isClosed()) {
          super.onHalfClose();
        }
      }
    };
  }

  /** Returns the buffered message, or null after closing {@code call}. */
  @SuppressWarnings("unchecked") // wrapService makes every message an InputStream.
  private static <Q> @Nullable Q readMessage(ServerCall<Q, ?> call, Q message) {
    Descriptor type =
        ((ProtoMethodDescriptorSupplier)
                requireNonNull(call.getMethodDescriptor().getSchemaDescriptor()))
            .getMethodDescriptor()
            .getInputType();
    Status error;
    try {
      ByteString bytes = ByteString.readFrom((InputStream) message);
      FieldCounter.requireWithinLimit(bytes, type);
      return (Q) bytes.newInput();
    } catch (StatusRuntimeException e) {
      error = e.getStatus();
    } catch (IOException e) {
      error = Status.INVALID_ARGUMENT.withDescription("malformed message: " + e.getMessage());
    }
    call.close(error, new Metadata());
    return null;
  }

  /** A call that the stall timer's thread may close while the service uses it. */
  private static final class AbortableCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private boolean closed;

    AbortableCall(ServerCall<Q, R> call) {
      super(call);
    }

    synchronized boolean isClosed() {
      return closed;
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
      if (!closed) {
        super.sendHeaders(headers);
      }
    }

    @Override
    public synchronized void sendMessage(R message) {
      if (!closed) {
        super.sendMessage(message);
      }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
      if (!closed) {
        closed = true;
        super.close(status, trailers);
      }
    }
  }
}
