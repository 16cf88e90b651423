package grotto.backend.cuda;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BackendException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** NVIDIA's run-time compiler. JCuda's own binding is linked to one major version of it. */
record Nvrtc(NativeLibrary library) {
  /** Returns the version, such as {@code 13.0}. */
  String readVersion() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment major = arena.allocate(JAVA_INT);
      MemorySegment minor = arena.allocate(JAVA_INT);
      check("nvrtcVersion", major, minor);
      return major.get(JAVA_INT, 0) + "." + minor.get(JAVA_INT, 0);
    }
  }

  /** Returns whether it compiles for {@code architecture}, such as 90 for {@code sm_90}. */
  boolean supports(int architecture) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      check("nvrtcGetNumSupportedArchs", count);
      MemorySegment supported = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0));
      check("nvrtcGetSupportedArchs", supported);
      return Arrays.stream(supported.toArray(JAVA_INT)).anyMatch(each -> each == architecture);
    }
  }

  /** Compiles {@code source} to machine code for a {@code target} such as {@code sm_90}. */
  byte[] compile(String source, String target, int registers) {
    List<String> options = List.of("-arch=" + target, "-maxrregcount=" + registers);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ADDRESS);
      check("nvrtcCreateProgram", handle, arena.allocateFrom(source), NULL, 0, NULL, NULL);
      MemorySegment program = handle.get(ADDRESS, 0);
      try {
        MemorySegment pointers = arena.allocate(ADDRESS, options.size());
        for (int i = 0; i < options.size(); i++) {
          pointers.setAtIndex(ADDRESS, i, arena.allocateFrom(options.get(i)));
        }
        if (library.call("nvrtcCompileProgram", program, options.size(), pointers) != 0) {
          String log = new String(readOutput("nvrtcGetProgramLog", program, arena), UTF_8).trim();
          throw new BackendException("NVRTC cannot compile for " + target + ": " + log);
        }
        return readOutput("nvrtcGetCUBIN", program, arena);
      } finally {
        check("nvrtcDestroyProgram", handle);
      }
    }
  }

  /** Calls {@code getter}, after the function that returns the size of its output. */
  private byte[] readOutput(String getter, MemorySegment program, Arena arena) {
    MemorySegment size = arena.allocate(JAVA_LONG);
    check(getter + "Size", program, size);
    MemorySegment bytes = arena.allocate(size.get(JAVA_LONG, 0));
    check(getter, program, bytes);
    return bytes.toArray(JAVA_BYTE);
  }

  private void check(String function, Object... arguments) {
    int status = library.call(function, arguments);
    if (status != 0) {
      throw new BackendException(function + " failed with NVRTC error " + status);
    }
  }
}
