package grotto.server.grpc;

import grotto.server.errors.ServiceException;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Upload;
import grotto.server.proto.CircomProverGrpc;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;

/**
 * Charges a call's bytes to the request budget as they arrive and as they are decompressed, so that
 * a call is rejected before its message has been buffered.
 */
final class UploadTracer extends ServerStreamTracer {
  static final Context.Key<Upload> UPLOAD = Context.key("upload");

  private final Upload upload;
  private long partialWireBytes;
  private long completeWireBytes;
  private long uncompressedBytes;
  private long chargedBytes;

  private UploadTracer(Upload upload) {
    this.upload = upload;
  }

  static ServerStreamTracer.Factory createFactory(RequestBudget budget) {
    return new ServerStreamTracer.Factory() {
      @Override
      public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        boolean isCircom = method.startsWith(CircomProverGrpc.SERVICE_NAME + "/");
        return new UploadTracer(isCircom ? budget.openUpload() : budget.openReservedUpload());
      }
    };
  }

  @Override
  public Context filterContext(Context context) {
    return context.withValue(UPLOAD, upload);
  }

  @Override
  public synchronized void inboundWireSize(long byteCount) {
    partialWireBytes += byteCount;
    chargeBudget();
  }

  @Override
  public synchronized void inboundMessageRead(int index, long wireSize, long uncompressedSize) {
    completeWireBytes += partialWireBytes;
    partialWireBytes = 0;
  }

  @Override
  public synchronized void inboundUncompressedSize(long byteCount) {
    uncompressedBytes += byteCount;
    chargeBudget();
  }

  /** gRPC ends the call with the status that this throws, as for a message that is too long. */
  private void chargeBudget() {
    long totalBytes = partialWireBytes + Math.max(completeWireBytes, uncompressedBytes);
    try {
      upload.addBytes(totalBytes - chargedBytes);
      chargedBytes = totalBytes;
    } catch (ServiceException e) {
      throw Replies.toStatus(e).asRuntimeException();
    }
  }

  @Override
  public void streamClosed(Status status) {
    upload.close();
  }
}
