package grotto.api.backend;

/** Points that a device has checked, each paired with one wire of a witness. */
public interface SparseBases extends Handle {}
