// The four pairs, of 192 bytes each. L accumulates in the third.
let pairs := mload(0x40)
let sum := add(pairs, 384)
let term := add(pairs, 448)
${storeIc0}
valid := ${lengthCheck}
let input := ${inputsOffset}
for { let end := add(input, mul(INPUT_COUNT, 32)) } lt(input, end) { input := add(input, 32) } {
    mstore(term, mload(add(points, 32)))
    points := add(points, 64)
    mstore(add(term, 32), mload(points))
    mstore(add(term, 64), calldataload(input))
    // 7 multiplies a point, and 6 adds two. Arguments are evaluated from right to left.
    valid := and(
        staticcall(gas(), 6, sum, 128, sum, 64),
        and(staticcall(gas(), 7, term, 96, term, 64), and(lt(calldataload(input), SCALAR_MODULUS), valid))
    )
}
calldatacopy(pairs, _pA, 64)
calldatacopy(add(pairs, 64), _pB, 128)
calldatacopy(add(pairs, 576), _pC, 64)
${storeKey}
valid := and(staticcall(gas(), 8, pairs, 768, pairs, 32), valid)
valid := and(and(eq(returndatasize(), 32), eq(mload(pairs), 1)), valid)
