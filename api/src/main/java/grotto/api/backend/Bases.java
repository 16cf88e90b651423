package grotto.api.backend;

/** Points that a device has validated and loaded for MSMs. */
public interface Bases extends Handle {}
