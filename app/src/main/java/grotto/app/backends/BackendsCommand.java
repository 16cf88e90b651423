package grotto.app.backends;

import grotto.api.BackendException;
import grotto.api.backend.Backend;
import grotto.api.backend.DeviceInfo;
import grotto.app.common.BackendOptions;
import grotto.prover.backends.Backends;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code grotto backends}. */
@Command(
    description = "List the backends and their devices, or check one.",
    subcommands = CheckBackendCommand.class,
    footer = {"%nExample:", "  grotto backends --plugin-path my-backend.jar"})
public final class BackendsCommand implements Runnable {
  @Mixin private final BackendOptions options = new BackendOptions();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private record Status(String name, List<DeviceInfo> devices, @Nullable String unavailable) {
    static Status of(Backend backend) {
      try {
        return new Status(backend.name(), Backends.listDevices(backend), null);
      } catch (BackendException e) {
        return new Status(backend.name(), List.of(), e.getMessage());
      }
    }
  }

  @Override
  public void run() {
    List<Status> statuses =
        options.backends().build().installed().stream().map(Status::of).toList();
    if (json) {
      System.out.println(toJson(statuses).toPrettyString());
    } else {
      statuses.forEach(BackendsCommand::printStatus);
    }
  }

  private static void printStatus(Status status) {
    System.out.println(status.unavailable() == null ? status.name() : status.unavailable());
    for (DeviceInfo device : status.devices()) {
      System.out.printf(
          "  %d: %s%s%s; %s on %s%n",
          device.index(),
          device.name(),
          device.gpu() ? ", GPU" : "",
          device.memoryBytes() > 0 ? ", " + (device.memoryBytes() >> 20) + " MiB" : "",
          String.join(", ", toSortedNames(device.abilities())),
          String.join(", ", toSortedNames(device.curves())));
    }
  }

  private static ArrayNode toJson(List<Status> statuses) {
    ArrayNode backends = JsonMapper.shared().createArrayNode();
    for (Status status : statuses) {
      ObjectNode backend = backends.addObject().put("name", status.name());
      ArrayNode devices = backend.put("unavailable", status.unavailable()).putArray("devices");
      for (DeviceInfo info : status.devices()) {
        ObjectNode device = devices.addObject().put("index", info.index()).put("name", info.name());
        device.put("gpu", info.gpu()).put("memoryBytes", info.memoryBytes());
        toSortedNames(info.abilities()).forEach(device.putArray("abilities")::add);
        toSortedNames(info.curves()).forEach(device.putArray("curves")::add);
      }
    }
    return backends;
  }

  private static List<String> toSortedNames(Collection<? extends Enum<?>> values) {
    return values.stream().sorted().map(v -> v.toString().toLowerCase(Locale.ROOT)).toList();
  }
}
