
/// @notice The points that exceed the verifier's code size limit. The verifier deploys this contract.
contract Groth16VerifierExtension {
    function getPoints() external pure returns (bytes memory) {
        return ${points};
    }
}
