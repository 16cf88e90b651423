package grotto.filecoin.chain;

import static grotto.filecoin.circuit.SectorSize.NODE_BYTES;

import com.google.common.io.BaseEncoding;
import grotto.api.BadInputException;
import java.util.Arrays;
import java.util.HexFormat;

/** The CIDs in which the chain stores commitments: a fixed header, then the 32 bytes. */
public enum CommitmentCid {
  /** comm_r: codec fil-commitment-sealed, multihash poseidon-bls12_381-a2-fc1. */
  SEALED("0182e20381e80220", "a sealed CID (bagboea4b5abc...)"),
  /** comm_d: codec fil-commitment-unsealed, multihash sha2-256-trunc254-padded. */
  UNSEALED("0181e203922020", "an unsealed CID (baga6ea4seaq...)");

  /** The length of the shorter CID, which exceeds that of a commitment in base64. */
  public static final int MIN_LENGTH = 64;

  private static final String MULTIBASE_PREFIX = "b";
  private static final BaseEncoding BASE32 = BaseEncoding.base32().lowerCase().omitPadding();

  private final String headerHex;
  private final String description;

  CommitmentCid(String headerHex, String description) {
    this.headerHex = headerHex;
    this.description = description;
  }

  /** Returns the commitment in {@code cid}, which must be of this type. */
  public byte[] decode(String cid) {
    byte[] header = HexFormat.of().parseHex(headerHex);
    if (cid.startsWith(MULTIBASE_PREFIX) && BASE32.canDecode(cid.substring(1))) {
      byte[] bytes = BASE32.decode(cid.substring(1));
      if (bytes.length == header.length + NODE_BYTES
          && Arrays.equals(bytes, 0, header.length, header, 0, header.length)) {
        return Arrays.copyOfRange(bytes, header.length, bytes.length);
      }
    }
    throw new BadInputException("expected " + description + ", or 32 bytes in base64");
  }
}
