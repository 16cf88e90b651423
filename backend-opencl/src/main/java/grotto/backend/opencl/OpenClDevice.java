package grotto.backend.opencl;

import static grotto.backend.opencl.Status.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.CL_DEVICE_EXTENSIONS;
import static org.jocl.CL.CL_DEVICE_GLOBAL_MEM_SIZE;
import static org.jocl.CL.CL_DEVICE_LOCAL_MEM_SIZE;
import static org.jocl.CL.CL_DEVICE_MAX_COMPUTE_UNITS;
import static org.jocl.CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE;
import static org.jocl.CL.CL_DEVICE_MAX_WORK_GROUP_SIZE;
import static org.jocl.CL.CL_DEVICE_NAME;
import static org.jocl.CL.CL_DEVICE_TYPE;
import static org.jocl.CL.CL_DEVICE_TYPE_CPU;
import static org.jocl.CL.CL_DEVICE_TYPE_GPU;
import static org.jocl.CL.CL_DEVICE_VERSION;
import static org.jocl.CL.CL_DRIVER_VERSION;
import static org.jocl.CL.clGetDeviceInfo;

import grotto.api.backend.Ability;
import grotto.api.backend.DeviceInfo;
import grotto.backend.gpu.driver.DeviceProperties;
import grotto.backend.gpu.driver.DeviceProperties.Kind;
import org.jocl.Pointer;
import org.jocl.cl_device_id;

/** An OpenCL device and its properties. */
record OpenClDevice(
    cl_device_id id, Type type, String name, long memoryBytes, DeviceProperties properties) {
  /** The device types, in order of preference. */
  enum Type {
    GPU,
    CPU,
    /** An accelerator or custom device, such as an FPGA emulator. */
    OTHER;

    /** Classifies a {@code CL_DEVICE_TYPE} bit field. Simulators set every bit. */
    static Type of(long bits) {
      if ((bits & CL_DEVICE_TYPE_CPU) != 0) {
        return CPU;
      }
      return (bits & CL_DEVICE_TYPE_GPU) != 0 ? GPU : OTHER;
    }
  }

  /** Reads the properties of device {@code id} from its driver. */
  static OpenClDevice query(cl_device_id id) {
    Type type = Type.of(readNumber(id, CL_DEVICE_TYPE));
    String name = readString(id, CL_DEVICE_NAME);
    boolean nvidia = readString(id, CL_DEVICE_EXTENSIONS).contains("cl_nv_compiler_options");
    DeviceProperties properties =
        new DeviceProperties(
            String.join(
                " ", name, readString(id, CL_DEVICE_VERSION), readString(id, CL_DRIVER_VERSION)),
            type == Type.CPU ? Kind.HOST : nvidia ? Kind.PTX : Kind.PORTABLE,
            (int) readNumber(id, CL_DEVICE_MAX_COMPUTE_UNITS),
            (int) readNumber(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
            readNumber(id, CL_DEVICE_LOCAL_MEM_SIZE),
            readNumber(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    return new OpenClDevice(id, type, name, readNumber(id, CL_DEVICE_GLOBAL_MEM_SIZE), properties);
  }

  DeviceInfo toDeviceInfo(int index) {
    return DeviceInfo.complete(index, name, type == Type.GPU, type == Type.CPU ? 0 : memoryBytes)
        .withAbility(Ability.POINT_VECTORS);
  }

  /** Reads a 32-bit or 64-bit property: on a little-endian host a zeroed long holds either. */
  private static long readNumber(cl_device_id id, int property) {
    long[] value = new long[1];
    check(clGetDeviceInfo(id, property, Long.BYTES, Pointer.to(value), null), "reading a property");
    return value[0];
  }

  private static String readString(cl_device_id id, int property) {
    long[] size = new long[1];
    check(clGetDeviceInfo(id, property, 0, null, size), "reading a property");
    byte[] text = new byte[(int) size[0]];
    check(clGetDeviceInfo(id, property, text.length, Pointer.to(text), null), "reading a property");
    return new String(text, UTF_8).trim();
  }
}
