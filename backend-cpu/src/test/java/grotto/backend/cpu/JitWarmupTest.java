package grotto.backend.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import grotto.api.backend.Device;
import grotto.api.backend.Limits;
import grotto.api.curve.Curve;
import grotto.api.curve.PointArray;
import java.lang.foreign.Arena;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Warm-ups run on their own threads, where a failure would print a stack trace. */
class JitWarmupTest {
  @ParameterizedTest
  @EnumSource(Curve.class)
  void warmupsDoNotThrowIfTheKeyIsCorruptOrClosed(Curve curve) {
    CpuBackend backend = new CpuBackend();
    try (Device device = backend.open(backend.devices().getFirst(), Limits.none())) {
      PointArray points;
      try (Arena key = Arena.ofShared()) {
        points = PointArray.allocate(curve.g1(), PointArray.Layout.MONTGOMERY, 100, key);
        points.set(7, curve.g1().generator());
        JitWarmup.runMsm(device, points);
        points.bytes().fill((byte) 1);
        JitWarmup.runMsm(device, points);
      }
      JitWarmup.runMsm(device, points);
      JitWarmup.runQuotient(device, curve);
      assertEquals(0, device.bytesInUse());
    }
  }
}
