package grotto.backend.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BackendException;
import grotto.api.backend.BackendUnavailableException;
import grotto.api.backend.DeviceLostException;
import grotto.api.backend.GpuUnusableException;
import java.util.Optional;
import jcuda.driver.CUresult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CudaTest {
  @Test
  void workingDriverReturnsItsVersion() {
    assertThat(Cuda.initialize(createDriver(CUresult.CUDA_SUCCESS), () -> 13)).isEqualTo(13);
  }

  @Test
  void missingDriverMeansNoGpu() {
    assertThatThrownBy(() -> Cuda.initialize(Optional.empty(), () -> 13))
        .isExactlyInstanceOf(BackendUnavailableException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {CUresult.CUDA_ERROR_NO_DEVICE, CUresult.CUDA_ERROR_STUB_LIBRARY})
  void driverWithoutDeviceMeansNoGpuEvenIfJcudaDoesNotLoad(int status) {
    assertThatThrownBy(() -> Cuda.initialize(createDriver(status), CudaTest::failToLink))
        .isExactlyInstanceOf(BackendUnavailableException.class);
  }

  @ParameterizedTest
  @CsvSource({"803, differ in version", "802, nvidia-fabricmanager", "999, nvidia-smi"})
  void failingDriverMeansUnusableGpu(int status, String expectedRemedy) {
    assertThatThrownBy(() -> Cuda.initialize(createDriver(status), () -> 13))
        .isExactlyInstanceOf(GpuUnusableException.class)
        .hasMessageContaining(expectedRemedy);
  }

  @Test
  void jcudaLinkageErrorMeansUnusableGpu() {
    assertThatThrownBy(
            () -> Cuda.initialize(createDriver(CUresult.CUDA_SUCCESS), CudaTest::failToLink))
        .isExactlyInstanceOf(GpuUnusableException.class)
        .hasMessageContaining("CUDA 12.6 or later");
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
        CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
        CUresult.CUDA_ERROR_ASSERT,
        CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
        CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
        CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
        CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
        CUresult.CUDA_ERROR_INVALID_PC,
        CUresult.CUDA_ERROR_LAUNCH_FAILED,
        CUresult.CUDA_ERROR_ECC_UNCORRECTABLE
      })
  void stickyErrorLosesTheDevice(int status) {
    assertThatThrownBy(() -> Cuda.check(status, "running kernels"))
        .isExactlyInstanceOf(DeviceLostException.class)
        .hasMessage("CUDA failed while running kernels: " + CUresult.stringFor(status));
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        CUresult.CUDA_ERROR_OUT_OF_MEMORY,
        CUresult.CUDA_ERROR_INVALID_IMAGE,
        CUresult.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES
      })
  void recoverableErrorKeepsTheDevice(int status) {
    assertThatThrownBy(() -> Cuda.check(status, "launching a kernel"))
        .isExactlyInstanceOf(BackendException.class);
  }

  private static Optional<NativeLibrary> createDriver(int initStatus) {
    return Optional.of((_, _) -> initStatus);
  }

  private static int failToLink() {
    throw new UnsatisfiedLinkError("libJCudaDriver");
  }
}
