import grotto.circom.witness.CircuitInputs;
import grotto.circom.witness.WitnessCalculator;

/** Prints the median milliseconds of the last half of RUNS calculations; see "compare". */
void main(String[] args) throws IOException {
  WitnessCalculator calculator = WitnessCalculator.load(Path.of(args[1]));
  CircuitInputs inputs = CircuitInputs.parse(Files.readString(Path.of(args[2])));
  double[] millis = new double[Integer.parseInt(args[0])];
  for (int i = 0; i < millis.length; i++) {
    long start = System.nanoTime();
    calculator.calculate(inputs);
    millis[i] = (System.nanoTime() - start) / 1e6;
  }
  Arrays.sort(millis, millis.length / 2, millis.length);
  IO.print("%.1f".formatted(millis[3 * millis.length / 4]));
}
