package grotto.app.daemon.client;

import grotto.api.BadInputException;
import grotto.app.common.CommonOptions;
import grotto.app.common.Configuration;
import grotto.app.common.Setting;
import grotto.server.client.ClientSettings;
import grotto.server.client.GrpcClient;
import grotto.server.client.HttpProvingClient;
import grotto.server.net.AccessPolicy;
import grotto.server.net.Address;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the daemon, as a picocli mixin. */
final class ClientOptions extends CommonOptions {
  @Option(
      names = {"-a", "--addr"},
      paramLabel = "ADDRESS",
      description = "unix:///path, host:port or https://host:port (default: daemon.listen).")
  private @Nullable String address;

  @Option(names = "--token-file", paramLabel = "FILE", description = "Holds the daemon's token.")
  private @Nullable String tokenFile;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      description = "Use TLS, and trust this PEM certificate.")
  private @Nullable Path trustedCertificate;

  @Override
  protected void overrideWithFlags(Configuration settings) {
    settings.override(Setting.LISTEN, "--addr", address);
    settings.override(Setting.TOKEN_FILE, "--token-file", tokenFile);
  }

  GrpcClient connect() {
    return new GrpcClient(readClientSettings());
  }

  HttpProvingClient connectHttp() {
    if (address == null) {
      throw new BadInputException("--http needs --addr with the daemon's HTTP address");
    }
    return new HttpProvingClient(readClientSettings());
  }

  private ClientSettings readClientSettings() {
    Configuration settings = configuration();
    return new ClientSettings(
        settings.get(Setting.LISTEN, Address::parse).orElseGet(Address::findRunningDaemon),
        trustedCertificate != null || (address != null && address.startsWith("https://")),
        Optional.ofNullable(trustedCertificate),
        settings.get(Setting.TOKEN_FILE, AccessPolicy::readToken));
  }
}
