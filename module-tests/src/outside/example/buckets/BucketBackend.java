package example.buckets;

import grotto.api.backend.Ability;
import grotto.api.backend.Backend;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceInfo;
import grotto.api.backend.Limits;
import grotto.api.backend.Msm;
import grotto.api.backend.Reuse;
import grotto.api.backend.Vector;
import grotto.api.curve.Curve;
import grotto.api.curve.Point;
import grotto.api.curve.PointArray;
import grotto.api.field.Element;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/** Offers only MSM, and only on BN254, by the bucket method with windows of four bits. */
public final class BucketBackend implements Backend {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public String name() {
    return "buckets";
  }

  @Override
  public List<DeviceInfo> devices() {
    return List.of(new DeviceInfo(0, "Java", false, 0, Set.of(Curve.BN254), Set.of(Ability.MSM)));
  }

  @Override
  public Device open(DeviceInfo info, Limits limits) {
    return new BucketDevice(info);
  }

  private record Points(Point zero, List<Point> all, AtomicBoolean closed) implements Bases {
    @Override
    public void close() {
      closed.set(true);
    }
  }

  private record BucketDevice(DeviceInfo info) implements Device, Msm {
    @Override
    public Msm msm() {
      return this;
    }

    @Override
    public Bases load(PointArray points, Reuse reuse) {
      List<Point> checked = LongStream.range(0, points.size()).mapToObj(points::get).toList();
      return new Points(points.group().infinity(), checked, new AtomicBoolean());
    }

    @Override
    public Point sum(Bases bases, Vector scalars) {
      Points points = (Points) bases;
      if (points.closed().get()) {
        throw new IllegalStateException("the bases are closed");
      }
      List<byte[]> digits = scalars.toList().stream().map(Element::toBytes).toList();
      Point sum = points.zero();
      for (int window = 2 * Curve.SCALAR_BYTES - 1; window >= 0; window--) {
        Point[] buckets = new Point[16];
        Arrays.fill(buckets, points.zero());
        for (int i = 0; i < points.all().size(); i++) {
          int digit = (digits.get(i)[window / 2] >> (window % 2 * 4)) & 15;
          buckets[digit] = buckets[digit].add(points.all().get(i));
        }
        sum = sum.twice().twice().twice().twice();
        Point running = points.zero();
        for (int digit = 15; digit > 0; digit--) {
          running = running.add(buckets[digit]);
          sum = sum.add(running);
        }
      }
      return sum;
    }
  }
}
