package grotto.server.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import grotto.server.jobs.JobService;
import grotto.server.jobs.RequestBudget;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import grotto.server.net.Transport;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http.HttpServerCodec;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/**
 * The daemon's HTTP ports. Each answers {@code /healthz} and {@code /readyz} besides its routes.
 */
public final class HttpServer implements Closeable {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 4;

  private final Transport transport;
  private final AccessPolicy policy;
  private final RequestBudget budget;
  private final JobService jobs;
  private final BooleanSupplier isReady;
  private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
  private final List<Channel> listeners = new ArrayList<>();

  public HttpServer(
      Transport transport,
      AccessPolicy policy,
      RequestBudget budget,
      JobService jobs,
      BooleanSupplier isReady) {
    this.transport = transport;
    this.policy = policy;
    this.budget = budget;
    this.jobs = jobs;
    this.isReady = isReady;
  }

  /** Serves {@code router} on a TCP address, and returns its URL with the port that was bound. */
  public String listen(Address address, Router router) throws IOException {
    RequestFilter filter = new RequestFilter(policy, address.isLocal(), isReady, router);
    ChannelFuture bound =
        transport
            .newBootstrap(address)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    policy
                        .tls()
                        .map(tls -> tls.httpContext().newHandler(channel.alloc()))
                        .ifPresent(channel.pipeline()::addLast);
                    channel
                        .pipeline()
                        .addLast(new HttpServerCodec())
                        .addLast(new HttpConnection(channel, filter, budget, jobs, executor));
                  }
                })
            .bind(address.socket())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause());
    }
    listeners.add(bound.channel());
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    return (policy.tls().isPresent() ? "https://" : "http://") + address.withPort(port) + "/";
  }

  /** Stops listening and waits for the handlers. Closing the transport closes the connections. */
  @Override
  public void close() {
    listeners.forEach(listener -> listener.close().awaitUninterruptibly());
    MoreExecutors.shutdownAndAwaitTermination(executor, SHUTDOWN_TIMEOUT_SECONDS, SECONDS);
  }
}
