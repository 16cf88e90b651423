package grotto.filecoin.vanilla;

import grotto.api.field.Element;
import java.nio.ByteBuffer;
import java.util.List;

/** One partition's openings for the challenges of SnapDeals. */
public record UpdateProof(Element commC, List<Element> apexLeaves, List<Challenge> challenges) {
  /** One node's proofs in the three trees. */
  public record Challenge(MerkleProof oldReplica, MerkleProof newData, MerkleProof newReplica) {
    private static Challenge read(BincodeReader in) {
      return new Challenge(MerkleProof.read(in), MerkleProof.read(in), MerkleProof.read(in));
    }

    private void write(BincodeWriter out) {
      oldReplica.write(out);
      newData.write(out);
      newReplica.write(out);
    }
  }

  /** Decodes a proof. */
  public static UpdateProof read(ByteBuffer bytes) {
    return BincodeReader.read(
        bytes,
        in ->
            new UpdateProof(
                in.readNode(), in.readList(BincodeReader::readNode), in.readList(Challenge::read)));
  }

  /** Encodes this proof. */
  public ByteBuffer encode() {
    BincodeWriter out = new BincodeWriter();
    out.writeNode(commC);
    out.writeList(apexLeaves, out::writeNode);
    out.writeList(challenges, challenge -> challenge.write(out));
    return out.toBuffer();
  }
}
