package grotto.circom.interpreter;

/** A function in register code. Its parameters arrive in registers 1 and up. */
final class RegisterFunction {
  final int[] code;
  final int registerCount;

  RegisterFunction(int[] code, int registerCount) {
    this.code = code;
    this.registerCount = registerCount;
  }
}
