package grotto.circom.witness;

import grotto.api.BadInputException;

/** A witness generator ran for longer than its calculator's timeout. */
public final class WitnessTimeoutException extends BadInputException {
  WitnessTimeoutException(String message) {
    super(message);
  }
}
