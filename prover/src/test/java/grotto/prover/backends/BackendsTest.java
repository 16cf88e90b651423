package grotto.prover.backends;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.GpuUnusableException;
import grotto.api.backend.Limits;
import grotto.api.conformance.Conformance;
import grotto.api.curve.Curve;
import grotto.prover.backends.Altered.Replacement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class BackendsTest {
  private static final long LARGE_ROW_COUNT = 1 << 24;

  private final List<String> driversLoaded = new ArrayList<>();
  private final List<Limits> recordedLimits = new ArrayList<>();

  @Test
  void autoSelectsTheMostPreferredRealGpu() {
    Backends backends =
        createBuilder(
                createAbsentBackend("best", 9),
                createGpuBackend("emulated", 8, false),
                createGpuBackend("good", 5, true),
                createGpuBackend("poor", 1, true))
            .build();
    assertThat(backends.choose(LARGE_ROW_COUNT).backend().name()).isEqualTo("good");
  }

  @Test
  void autoPrefersTheHostToAnEmulatedDevice() {
    assertThat(
            createBuilder(createGpuBackend("emulated", 9, false))
                .build()
                .choose(LARGE_ROW_COUNT)
                .backend()
                .onHost())
        .isTrue();
  }

  @Test
  void autoLoadsNoDriverForASmallJob() {
    try (OpenDevice opened = createBuilder(createGpuBackend("good", 5, true)).build().open(1000)) {
      assertThat(opened.backend()).isEqualTo("cpu");
    }
    assertThat(driversLoaded).isEmpty();
  }

  @Test
  void unusableGpuStopsAServiceButNotASingleJob() {
    Backends.Builder builder =
        createBuilder(createUnusableBackend(), createGpuBackend("emulated", 1, false));

    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(builder.build()::openAll)
        .withMessage(
            "broken is unavailable: no compiler; install it; to run without the GPU, select the backend 'cpu'");
    assertThat(builder.build().choose(LARGE_ROW_COUNT).backend().name()).isEqualTo("cpu");
    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(() -> builder.devices(List.of(0)).build().choose(1))
        .withMessageContaining("no compiler");
  }

  @Test
  void serviceStartsIfTheGpuIsAbsentOrReplacedOrNotSelected() {
    assertThat(openService(createBuilder(createAbsentBackend("absent", 9)))).isEqualTo("cpu");
    assertThat(openService(createBuilder(createUnusableBackend()).backend("cpu"))).isEqualTo("cpu");
    assertThat(
            openService(createBuilder(createUnusableBackend(), createGpuBackend("good", 1, true))))
        .isEqualTo("good");
  }

  private static String openService(Backends.Builder builder) {
    try (OpenDevice opened = builder.build().openAll().getFirst()) {
      return opened.backend();
    }
  }

  private Backend createUnusableBackend() {
    return createFakeBackend(
        "broken",
        9,
        () -> {
          throw new GpuUnusableException("no compiler", "install it");
        });
  }

  @Test
  void backendCompiledAgainstAnotherApiIsToldToRecompile() {
    Backend outdated =
        createFakeBackend(
            "old",
            0,
            () -> {
              throw new NoClassDefFoundError("grotto/api/backend/Removed");
            });

    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(() -> Backends.listDevices(outdated))
        .withMessageContainingAll("grotto/api/backend/Removed", "recompile");
  }

  @Test
  void namedBackendIsNeverReplaced() {
    assertThatExceptionOfType(BackendException.class)
        .isThrownBy(
            () -> createBuilder(createAbsentBackend("absent", 0)).backend("absent").build().open(1))
        .withMessage("absent is unavailable: no driver; install one");
  }

  @Test
  void misspeltNameGivesTheChoices() {
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> createBuilder(createGpuBackend("good", 0, true)).backend("godo").build())
        .withMessage("there is no backend 'godo'; choose auto, cpu, good");
  }

  @Test
  void devicesAreEveryGpuUnlessIndicesAreGiven() {
    Backends.Builder builder =
        createBuilder(createGpuBackend("mixed", 0, false, true, true)).backend("mixed");
    assertThat(builder.build().choose(1).devices()).map(DeviceInfo::index).containsExactly(1, 2);
    assertThat(builder.devices(List.of(2, 0)).build().choose(1).devices())
        .map(DeviceInfo::index)
        .containsExactly(2, 0);
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> builder.devices(List.of(3)).build().choose(1))
        .withMessageStartingWith("mixed has no device 3; choose 0 (GPU 0), 1");
  }

  @Test
  void limitsReachEveryDevice() {
    Backends backends =
        createBuilder(createGpuBackend("two", 0, true, true))
            .threads(3)
            .hostMemory(1L << 33)
            .deviceMemory(1L << 34)
            .build();
    backends.openAll().forEach(OpenDevice::close);
    assertThat(recordedLimits).hasSize(2).containsOnly(new Limits(3, 1L << 33, 1L << 34));
  }

  @TestFactory
  Stream<DynamicTest> partialBackendsConformWithTheHostFallback() {
    return Stream.of(Ability.MSM, Ability.NTT, Ability.VECTORS)
        .flatMap(
            ability -> {
              Backend backend = createPartialBackend(ability);
              return Conformance.checks(backend, backend.devices().getFirst(), Limits.none(), 4)
                  .filter(
                      check -> !check.name().contains("G2") && !check.name().contains("special"))
                  .map(
                      check ->
                          dynamicTest("only " + ability + ": " + check.name(), check.body()::run))
                  .toList()
                  .stream();
            });
  }

  /** A backend with one ability on one curve, whose other abilities fail, as Backends opens it. */
  private static Backend createPartialBackend(Ability ability) {
    DeviceInfo info = new DeviceInfo(0, "part", false, 0, Set.of(Curve.BN254), Set.of(ability));
    Replacement unsupported =
        (_, _) -> {
          throw new UnsupportedOperationException();
        };
    Map<String, Replacement> methods =
        new HashMap<>(Map.of("msm", unsupported, "ntt", unsupported, "vectors", unsupported));
    methods.remove(ability.name().toLowerCase(Locale.ROOT));
    methods.put("name", (_, _) -> "part");
    methods.put("devices", (_, _) -> List.of(info));
    methods.put("info", (_, _) -> info);
    Backends backends = createBuilder(Altered.hostBackend(methods)).backend("part").build();
    return Altered.hostBackend(Map.of("open", (_, _) -> backends.open(1).device()));
  }

  private static Backends.Builder createBuilder(Backend... extra) {
    Backends.Builder builder = Backends.builder().backend(Backends.AUTO);
    Arrays.stream(extra).forEach(builder::add);
    return builder;
  }

  private Backend createAbsentBackend(String name, int preference) {
    return createFakeBackend(
        name,
        preference,
        () -> {
          throw new BackendUnavailableException("no driver", "install one");
        });
  }

  private Backend createGpuBackend(String name, int preference, boolean... gpu) {
    return createFakeBackend(
        name,
        preference,
        () ->
            IntStream.range(0, gpu.length)
                .mapToObj(i -> DeviceInfo.complete(i, "GPU " + i, gpu[i], 1))
                .toList());
  }

  private Backend createFakeBackend(
      String name, int preference, Supplier<List<DeviceInfo>> devices) {
    return new Backend() {
      @Override
      public int apiVersion() {
        return API_VERSION;
      }

      @Override
      public String name() {
        return name;
      }

      @Override
      public int preference() {
        return preference;
      }

      @Override
      public List<DeviceInfo> devices() {
        driversLoaded.add(name);
        return devices.get();
      }

      @Override
      public Device open(DeviceInfo device, Limits limits) {
        recordedLimits.add(limits);
        return () -> device;
      }
    };
  }
}
