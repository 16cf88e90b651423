package grotto.tests.daemon;

import grotto.server.grpc.AuthInterceptor;
import grotto.tests.Launcher;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** The files of a self-signed certificate for 127.0.0.1, its key and a token. */
record TestCredentials(Path certificate, Path key, Path tokenFile) {
  static final String TOKEN = "sixteen-or-more-characters";

  static TestCredentials create(Path directory) throws IOException, GeneralSecurityException {
    Path store = directory.resolve("store.p12");
    String options =
        "-genkeypair -keyalg EC -alias a -dname CN=test -ext san=ip:127.0.0.1 -storepass secret";
    Launcher.program(Path.of(System.getProperty("java.home"), "bin/keytool"), "-keystore", store)
        .run((Object[]) options.split(" ", -1))
        .succeeds();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    return new TestCredentials(
        writePem(directory, "CERTIFICATE", keys.getCertificate("a").getEncoded()),
        writePem(directory, "PRIVATE KEY", keys.getKey("a", password).getEncoded()),
        Files.writeString(directory.resolve("token"), TOKEN + "\n"));
  }

  private static Path writePem(Path directory, String label, byte[] content) throws IOException {
    return Files.writeString(
        directory.resolve(label.replace(' ', '-') + ".pem"),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(
                label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content)));
  }

  static Channel withToken(Channel channel, String token) {
    Metadata headers = new Metadata();
    headers.put(AuthInterceptor.AUTHORIZATION, "Bearer " + token);
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  /** Returns the lines for the table [daemon]. */
  String toToml() {
    return "tls_certificate = '%s'\ntls_key = '%s'\ntoken_file = '%s'\n"
        .formatted(certificate, key, tokenFile);
  }
}
