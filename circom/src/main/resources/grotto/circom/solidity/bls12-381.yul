// The four pairs, of 384 bytes each, then 160 bytes for each public input. L goes in the third pair.
let pairs := mload(0x40)
let terms := add(pairs, 1536)
${storeIc0}
valid := ${lengthCheck}
for { let i := 0 } lt(i, INPUT_COUNT) { i := add(i, 1) } {
    let term := add(terms, mul(i, 160))
    let point := add(points, add(mul(i, 96), 32))
    let input := calldataload(add(${inputsOffset}, mul(i, 32)))
    valid := and(lt(input, SCALAR_MODULUS), valid)
    // EIP-2537 pads each 48-byte coordinate to 64 bytes.
    mstore(term, shr(128, mload(point)))
    mstore(add(term, 32), mload(add(point, 16)))
    mstore(add(term, 64), shr(128, mload(add(point, 48))))
    mstore(add(term, 96), mload(add(point, 64)))
    mstore(add(term, 128), input)
}
if INPUT_COUNT {
    // 12 is the multi-scalar multiplication in G1, and 11 adds two points.
    valid := and(staticcall(gas(), 12, terms, mul(INPUT_COUNT, 160), add(pairs, 896), 128), valid)
    valid := and(staticcall(gas(), 11, add(pairs, 768), 256, add(pairs, 768), 128), valid)
}
calldatacopy(pairs, _pA, 128)
calldatacopy(add(pairs, 128), _pB, 256)
calldatacopy(add(pairs, 1152), _pC, 128)
${storeKey}
valid := and(staticcall(gas(), 15, pairs, 1536, pairs, 32), valid)
// On a chain without these precompiles the call succeeds and returns nothing.
valid := and(and(eq(returndatasize(), 32), eq(mload(pairs), 1)), valid)
