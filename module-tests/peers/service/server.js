// Answers every POST of input JSON with {proof, publicSignals}. Usage: node server.js PORT [LIBRAPIDSNARK]
// Runs in the directory that 'compare' prepares. With the library it proves on rapidsnark, else on snarkjs.
const { readFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { promisify } = require('node:util');

const TEXT_BYTES = 1 << 16;
const wasm = readFileSync('keys/membership.wasm');
const zkey = readFileSync('keys/membership.zkey');

function createSnarkjsProver() {
  const { groth16 } = require('snarkjs');
  return inputs => groth16.fullProve(inputs, wasm, zkey);
}

// The witness is computed on the main thread while the library, which uses every core, proves the previous one.
async function createRapidsnarkProver(libraryPath) {
  const library = require('koffi').load(libraryPath);
  const createProver = library.func('int groth16_prover_create(_Out_ void **, void *, uint64_t, void *, uint64_t)');
  const proveWitness = promisify(library.func(
    'int groth16_prover_prove(void *, void *, uint64_t, void *, _Inout_ uint64_t *, void *, _Inout_ uint64_t *, void *, uint64_t)').async);
  const [proof, publicSignals, error] = [0, 1, 2].map(() => Buffer.alloc(TEXT_BYTES));
  const readString = buffer => buffer.toString('utf8', 0, buffer.indexOf(0));
  const prover = [null];
  if (createProver(prover, zkey, zkey.length, error, TEXT_BYTES)) throw new Error(readString(error));
  const calculator = await require(`${process.cwd()}/membership_js/witness_calculator.js`)(wasm);

  let previousProof = Promise.resolve();
  return async inputs => {
    const witness = await calculator.calculateWTNSBin(inputs, false);
    previousProof = previousProof.then(async () => {
      proof.fill(0);
      publicSignals.fill(0);
      if (await proveWitness(prover[0], witness, witness.length, proof, [TEXT_BYTES], publicSignals, [TEXT_BYTES], error, TEXT_BYTES)) {
        throw new Error(readString(error));
      }
      return { proof: JSON.parse(readString(proof)), publicSignals: JSON.parse(readString(publicSignals)) };
    });
    return previousProof;
  };
}

async function main([port, libraryPath]) {
  const prove = libraryPath ? await createRapidsnarkProver(libraryPath) : createSnarkjsProver();
  createServer(async (request, response) => response.end(JSON.stringify(await prove(await json(request)))))
    .listen(port, '127.0.0.1');
}

main(process.argv.slice(2));
