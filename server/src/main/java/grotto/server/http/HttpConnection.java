package grotto.server.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import grotto.api.internal.Futures;
import grotto.server.errors.ErrorCode;
import grotto.server.errors.ServiceException;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.jobs.Upload;
import grotto.server.net.Address;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Serves one connection's requests, one at a time. It keeps reading while a handler runs, to detect
 * a disconnect. Its state is confined to the channel's event loop.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final int IDLE_TIMEOUT_SECONDS = 120;

  /** Closing with unread input resets the connection, and the client may lose the reply. */
  private static final int LINGER_SECONDS = 5;

  private final Channel channel;
  private final RequestFilter filter;
  private final RequestBudget budget;
  private final JobService jobs;
  private final Executor executor;
  private @Nullable Exchange exchange;
  private @Nullable Future<?> closeTimer;
  private boolean isLastRequest;
  private boolean isDiscardingInput;

  /** One request, from its head until its reply has been written. */
  private static final class Exchange {
    final Endpoint endpoint;
    final Upload upload;
    final CompletableFuture<Void> end = new CompletableFuture<>();
    ByteString body = ByteString.EMPTY;
    String authorization = "";
    boolean isDispatched;

    Exchange(Endpoint endpoint, Upload upload) {
      this.endpoint = endpoint;
      this.upload = upload;
    }
  }

  HttpConnection(
      Channel channel,
      RequestFilter filter,
      RequestBudget budget,
      JobService jobs,
      Executor executor) {
    this.channel = channel;
    this.filter = filter;
    this.budget = budget;
    this.jobs = jobs;
    this.executor = executor;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    scheduleClose(IDLE_TIMEOUT_SECONDS);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    if (exchange != null && exchange.isDispatched) {
      // A pipelined request is not answered; RFC 9112 has the client repeat it.
      isLastRequest = true;
      isDiscardingInput = true;
    }
    if (isDiscardingInput) {
      return;
    }
    try {
      if (message.decoderResult().isFailure()) {
        throw new HttpProblem(400, "invalid_input", "malformed HTTP request");
      }
      if (message instanceof HttpRequest head) {
        readHead(head);
      }
      if (message instanceof HttpContent content && exchange != null) {
        readContent(exchange, content);
      }
    } catch (RuntimeException e) {
      rejectRequest(e);
    }
  }

  private void readHead(HttpRequest head) {
    cancelClose();
    isLastRequest = !HttpUtil.isKeepAlive(head) || head.protocolVersion().minorVersion() == 0;
    Endpoint endpoint = filter.selectEndpoint(head, channel.remoteAddress());
    requireBodySize(endpoint, HttpUtil.getContentLength(head, 0L));
    Exchange started =
        new Exchange(
            endpoint,
            endpoint.maxBodyBytes() == 0 ? budget.openReservedUpload() : budget.openUpload());
    started.authorization = head.headers().get("Authorization", "");
    exchange = started;
    started.upload.start(
        stall ->
            channel
                .eventLoop()
                .execute(
                    () -> {
                      if (exchange == started && !started.isDispatched) {
                        rejectRequest(stall);
                      }
                    }));
    if (HttpUtil.is100ContinueExpected(head)) {
      var _ =
          channel.writeAndFlush(
              new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }
  }

  private void readContent(Exchange current, HttpContent content) {
    int byteCount = content.content().readableBytes();
    requireBodySize(current.endpoint, (long) current.body.size() + byteCount);
    current.upload.addBytes(byteCount);
    current.body = current.body.concat(ByteString.copyFrom(content.content().nioBuffer()));
    if (content instanceof LastHttpContent) {
      current.isDispatched = true;
      current.upload.finish();
      HttpCall call =
          new HttpCall(
              Address.getHost(channel.remoteAddress()),
              current.authorization,
              current.body,
              current.upload,
              current.end);
      var _ =
          CompletableFuture.supplyAsync(() -> current.endpoint.handler().apply(call), executor)
              .exceptionally(this::toErrorReply)
              .thenAcceptAsync(reply -> writeReply(reply, 0), channel.eventLoop());
    }
  }

  private static void requireBodySize(Endpoint endpoint, long byteCount) {
    if (byteCount > endpoint.maxBodyBytes()) {
      throw new ServiceException(
          ErrorCode.TOO_LARGE,
          "the body exceeds the limit of " + endpoint.maxBodyBytes() + " bytes");
    }
  }

  private void rejectRequest(RuntimeException cause) {
    isLastRequest = true;
    isDiscardingInput = true;
    endExchange();
    writeReply(toErrorReply(cause), LINGER_SECONDS);
  }

  private HttpReply toErrorReply(Throwable failure) {
    return Futures.unwrap(failure) instanceof HttpProblem problem
        ? problem.toReply()
        : HttpProblem.of(jobs.toClientError(failure)).toReply();
  }

  private void writeReply(HttpReply reply, int lingerSeconds) {
    FullHttpResponse response = reply.toResponse();
    HttpUtil.setKeepAlive(response, !isLastRequest);
    scheduleClose(IDLE_TIMEOUT_SECONDS);
    channel
        .writeAndFlush(response)
        .addListener(
            _ -> {
              endExchange();
              if (isLastRequest) {
                isDiscardingInput = true;
                scheduleClose(lingerSeconds);
              }
            });
  }

  private void endExchange() {
    if (exchange != null) {
      exchange.upload.close();
      exchange.end.complete(null);
      exchange = null;
    }
  }

  private void scheduleClose(int seconds) {
    cancelClose();
    if (channel.isActive()) {
      closeTimer = channel.eventLoop().schedule(this::closeChannel, seconds, SECONDS);
    }
  }

  private void closeChannel() {
    var _ = channel.close();
  }

  private void cancelClose() {
    if (closeTimer != null) {
      closeTimer.cancel(false);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelClose();
    endExchange();
  }

  /** The exception's message is not logged: a TLS decoder quotes the bytes that it received. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LoggerFactory.getLogger(HttpConnection.class)
        .debug("closing the connection from {}: {}", channel.remoteAddress(), cause.getClass());
    closeChannel();
  }
}
