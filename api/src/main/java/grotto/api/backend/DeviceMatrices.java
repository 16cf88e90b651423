package grotto.api.backend;

/** The A and B matrices of a shape, on a device. */
public interface DeviceMatrices extends Handle {}
