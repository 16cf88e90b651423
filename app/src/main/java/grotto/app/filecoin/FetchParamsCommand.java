package grotto.app.filecoin;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Strings;
import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.app.common.CommonOptions;
import grotto.app.common.ExitCodes;
import grotto.app.common.Progress;
import grotto.filecoin.FilecoinFamily;
import grotto.filecoin.PublishedFile;
import grotto.filecoin.circuit.CircuitId;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fetch-params",
    description = "Download the network's parameters and check their published digests.",
    footer = {"%nExample:", "  grotto filecoin fetch-params porep-32g wpost-32g winning-32g srs"})
final class FetchParamsCommand implements Callable<Integer> {
  /** Those of Lotus's go-paramfetch, in its order. */
  private static final List<String> DEFAULT_GATEWAYS =
      List.of("https://filecoin-proofs.chainsafe.dev/ipfs/", "https://vault.ezpdpz.net/ipfs/");

  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  @Mixin private final DirectoryOption directory = new DirectoryOption();
  @Mixin private final CommonOptions options = new CommonOptions();

  @Parameters(
      paramLabel = "CIRCUIT",
      arity = "1..*",
      description = "A circuit such as porep-32g, or srs for SnarkPack's reference string.")
  private List<String> names = List.of();

  @Option(
      names = "--gateway",
      paramLabel = "URL",
      description = "The only gateway to use (default: $IPFS_GATEWAY, or else Lotus's gateways).")
  private String gateway = Strings.nullToEmpty(System.getenv("IPFS_GATEWAY"));

  @Option(names = "--vk-only", description = "Skip the .params files, which only proving needs.")
  private boolean verifyingKeysOnly;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.configuration();
    List<String> urls = gateway.isEmpty() ? DEFAULT_GATEWAYS : List.of(gateway);
    ParameterDownloader downloader =
        new ParameterDownloader(
            urls.stream().map(FetchParamsCommand::parseGateway).toList(), TIMEOUT);
    fetchAll(selectFiles(), directory.files().directory(), downloader);
    return ExitCodes.DONE;
  }

  /** Downloads each file that is missing from {@code directory} or has another digest. */
  static void fetchAll(Set<PublishedFile> files, Path directory, ParameterDownloader downloader)
      throws IOException, InterruptedException {
    DirectoryOption.create(directory);
    try (FileChannel lock =
        FileChannel.open(directory.resolve(".grotto-fetch.lock"), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        throw new BackendException(directory + ": another fetch-params is writing to it");
      }
      for (PublishedFile file : files) {
        Path target = directory.resolve(file.name());
        String status = "already present";
        try (Progress progress = new Progress(file.label())) {

          if (!Files.exists(target)
              || !ParameterDownloader.computeDigest(target, progress).equals(file.digest())) {
            status = Files.exists(target) ? "replaced, as its digest differed" : "downloaded";
            downloader.download(file, directory, progress);
          }
        }
        System.out.println(file.label() + ": " + status);
      }
    }
  }

  private Set<PublishedFile> selectFiles() {
    Set<PublishedFile> files = new LinkedHashSet<>();
    for (String name : names) {
      if (name.equals(PublishedFile.srs().label())) {
        files.add(PublishedFile.srs());
        continue;
      }
      CircuitId circuit = FilecoinFamily.parseCircuitId(name);
      files.add(PublishedFile.verifyingKey(circuit));
      if (!verifyingKeysOnly) {
        files.add(PublishedFile.params(circuit));
      }
    }
    return files;
  }

  private static URI parseGateway(String url) {
    String message = "--gateway and IPFS_GATEWAY must be an http or https URL, not '" + url + "'";
    try {
      URI uri = new URI(url.endsWith("/") ? url : url + "/");
      if (uri.getHost() == null || !url.matches("https?://.*")) {
        throw new BadInputException(message);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new BadInputException(message, e);
    }
  }
}
