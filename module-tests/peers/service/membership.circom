pragma circom 2.1.0;

include "circomlib/circuits/poseidon.circom";

// Shows that a secret's commitment is a leaf of a Poseidon Merkle tree, and derives a nullifier.
template Membership(depth) {
    signal input scope;
    signal input secret;
    signal input siblings[depth];
    signal input pathBits[depth];
    signal output root;
    signal output nullifier;

    signal nodes[depth + 1];
    signal offsets[depth];
    nodes[0] <== Poseidon(1)([secret]);
    for (var level = 0; level < depth; level++) {
        pathBits[level] * (1 - pathBits[level]) === 0;
        offsets[level] <== pathBits[level] * (siblings[level] - nodes[level]);
        nodes[level + 1] <== Poseidon(2)([nodes[level] + offsets[level], siblings[level] - offsets[level]]);
    }
    root <== nodes[depth];
    nullifier <== Poseidon(2)([scope, secret]);
}

component main {public [scope]} = Membership(20);
