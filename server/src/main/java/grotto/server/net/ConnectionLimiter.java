package grotto.server.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.atomic.AtomicInteger;

/** Bounds a listening socket's connections, whose buffers the request budget does not count. */
final class ConnectionLimiter extends ChannelInboundHandlerAdapter {
  private static final int MAX_CONNECTIONS = 4096;

  private final AtomicInteger connectionCount = new AtomicInteger();

  @Override
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    Channel connection = (Channel) accepted;
    if (connectionCount.get() >= MAX_CONNECTIONS) {
      // It has no event loop yet, which close() requires.
      connection.unsafe().closeForcibly();
      return;
    }
    connectionCount.incrementAndGet();
    connection.closeFuture().addListener(_ -> connectionCount.decrementAndGet());
    context.fireChannelRead(connection);
  }
}
