// Usage: node call-verifier.js JOBS.json
// A job is {source, optimize, hardfork, calls}, and a call is the text of `export calldata`.
// Compiles and deploys each source, and prints one line per call: the result and the gas used.
const fs = require("fs");
const solc = require("solc");
const { createEVM } = require("@ethereumjs/evm");
const { Common, Mainnet } = require("@ethereumjs/common");

function compile({ source, optimize }) {
  const output = JSON.parse(solc.compile(JSON.stringify({
    language: "Solidity",
    sources: { "verifier.sol": { content: source } },
    settings: {
      evmVersion: "cancun",
      optimizer: { enabled: optimize },
      outputSelection: { "*": { "*": ["evm.bytecode.object", "evm.methodIdentifiers"] } },
    },
  })));
  if (output.errors) throw new Error(output.errors.map((e) => e.formattedMessage).join("\n"));
  return output.contracts["verifier.sol"].Groth16Verifier.evm;
}

function encodeCall(signature, selector, calldata) {
  const [a, b, c, inputs] = JSON.parse(`[${calldata}]`);
  const proof = [a, b, c].flat(2);
  const dynamicHeader = signature.endsWith("[])") ? [32 * (proof.length + 1), inputs.length] : [];
  const words = [...proof, ...dynamicHeader, ...inputs];
  return selector + words.map((word) => BigInt(word).toString(16).padStart(64, "0")).join("");
}

async function main() {
  for (const job of JSON.parse(fs.readFileSync(process.argv[2], "utf8"))) {
    const contract = compile(job);
    const evm = await createEVM({ common: new Common({ chain: Mainnet, hardfork: job.hardfork }) });
    const run = (to, hex) => evm.runCall({ to, data: Buffer.from(hex, "hex"), gasLimit: 16_000_000n });
    const deployment = await run(undefined, contract.bytecode.object);
    if (deployment.execResult.exceptionError) throw new Error(deployment.execResult.exceptionError.error);
    const [[signature, selector]] = Object.entries(contract.methodIdentifiers);
    for (const calldata of job.calls) {
      const { execResult } = await run(deployment.createdAddress, encodeCall(signature, selector, calldata));
      const result = execResult.exceptionError?.error ?? execResult.returnValue[31] === 1;
      console.log(`${signature} ${result} ${execResult.executionGasUsed}`);
    }
  }
}

main();
