// Prints the median milliseconds of the last half of RUNS calculations; see "compare".
const fs = require("fs");
const [snarkjsDirectory, runs, wasm, input] = process.argv.slice(2);
const runtime = require(require.resolve("circom_runtime", { paths: [snarkjsDirectory] }));

async function main() {
  const calculator = await runtime.WitnessCalculatorBuilder(fs.readFileSync(wasm));
  const signals = JSON.parse(fs.readFileSync(input, "utf8"));
  const millis = [];
  while (millis.length < runs) {
    const start = performance.now();
    await calculator.calculateWTNSBin(signals, false);
    millis.push(performance.now() - start);
  }
  const warm = millis.slice(runs / 2).sort((a, b) => a - b);
  console.log(warm[warm.length >> 1].toFixed(1));
}

main();
