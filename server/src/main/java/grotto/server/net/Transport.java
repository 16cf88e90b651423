package grotto.server.net;

import grotto.filecoin.ProofRequest;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.net.UnixDomainSocketAddress;
import java.util.concurrent.TimeUnit;

/** Netty's event loops and channels for either kind of {@link Address}, on the JDK's sockets. */
public final class Transport implements Closeable {
  /** The longest gRPC message, which holds a non-interactive PoRep. */
  public static final int MAX_MESSAGE_BYTES = ProofRequest.MAX_BYTES;

  private final EventLoopGroup eventLoops =
      new MultiThreadIoEventLoopGroup(
          2, new DefaultThreadFactory("grotto-io", true), NioIoHandler.newFactory());

  public NettyServerBuilder newServerBuilder(Address address) {
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(address.socket())
            .bossEventLoopGroup(eventLoops)
            .workerEventLoopGroup(eventLoops)
            .channelFactory(newListenerFactory(address))
            .maxInboundMessageSize(MAX_MESSAGE_BYTES);
    return address.file().isEmpty()
        ? builder
        : builder.withChildOption(ChannelOption.SO_KEEPALIVE, null);
  }

  public ServerBootstrap newBootstrap(Address address) {
    return new ServerBootstrap()
        .group(eventLoops)
        .channelFactory(newListenerFactory(address))
        .childOption(ChannelOption.SO_KEEPALIVE, true);
  }

  private static ChannelFactory<ServerChannel> newListenerFactory(Address address) {
    return () -> {
      ServerChannel listener =
          address.file().isEmpty()
              ? new NioServerSocketChannel()
              : new NioServerDomainSocketChannel();
      listener.pipeline().addLast(new ConnectionLimiter());
      return listener;
    };
  }

  public NettyChannelBuilder newChannelBuilder(Address address) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(address.socket()).eventLoopGroup(eventLoops).disableRetry();
    return address.file().isEmpty()
        ? builder.channelType(NioSocketChannel.class)
        : builder
            .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
            .overrideAuthority("localhost")
            .withOption(ChannelOption.SO_KEEPALIVE, null);
  }

  /** Closes every connection, after the writes that were already scheduled. */
  @Override
  public void close() {
    if (!eventLoops.isShuttingDown()) {
      eventLoops.forEach(loop -> loop.submit(() -> {}).awaitUninterruptibly(1, TimeUnit.SECONDS));
    }
    eventLoops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
