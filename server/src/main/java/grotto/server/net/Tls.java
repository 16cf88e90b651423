package grotto.server.net;

import grotto.api.BadInputException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** The daemon's certificate and key. Only the gRPC context negotiates HTTP/2. */
public record Tls(SslContext grpcContext, SslContext httpContext) {
  /** Reads a PEM certificate chain and a PEM key in PKCS #8. */
  public static Tls read(Path certificate, Path key) {
    try {
      SslContextBuilder builder = SslContextBuilder.forServer(certificate.toFile(), key.toFile());
      SslContext http = builder.sslProvider(SslProvider.JDK).build();
      return new Tls(GrpcSslContexts.configure(builder, SslProvider.JDK).build(), http);
    } catch (SSLException | IllegalArgumentException e) {
      throw new BadInputException(
          "TLS needs a PEM certificate and a PEM key in PKCS #8: " + e.getMessage(), e);
    }
  }

  /** Returns a client context that trusts one PEM certificate, or else Java's trust store. */
  public static SslContext createClientContext(Optional<Path> trustedCertificate) {
    try {
      SslContextBuilder builder = SslContextBuilder.forClient();
      trustedCertificate.ifPresent(file -> builder.trustManager(file.toFile()));
      return GrpcSslContexts.configure(builder, SslProvider.JDK).build();
    } catch (SSLException | IllegalArgumentException e) {
      throw new BadInputException("TLS needs a PEM certificate: " + e.getMessage(), e);
    }
  }
}
