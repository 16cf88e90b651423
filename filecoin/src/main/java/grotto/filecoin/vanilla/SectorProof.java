package grotto.filecoin.vanilla;

import static grotto.filecoin.circuit.SectorSize.NODE_BYTES;

import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.filecoin.chain.Nodes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** One sector's openings for the challenges of a WindowPoSt or a WinningPoSt. */
public record SectorProof(
    long sector, Element commR, List<MerkleProof> openings, Element commC, Element commRLast) {
  /** A proof of which only the sector number has been decoded. */
  public record Encoded(long number, ByteBuffer bytes) {
    private static final int HEADER_BYTES = Long.BYTES + NODE_BYTES;

    /** Reads the sector number from {@code source}, which is not copied. */
    public static Encoded of(ByteBuffer source) {
      ByteBuffer bytes = source.slice().order(ByteOrder.LITTLE_ENDIAN);
      if (bytes.limit() < Long.BYTES) {
        throw new BadInputException("the encoding is truncated after " + bytes.limit() + " bytes");
      }
      return new Encoded(bytes.getLong(0), bytes);
    }

    /** Returns the bytes of comm_r, or fewer than 32 if the proof is truncated. */
    public byte[] readCommR() {
      return Nodes.copyBytes(
          bytes.slice(Long.BYTES, Math.min(bytes.limit(), HEADER_BYTES) - Long.BYTES));
    }

    /** Decodes the whole proof. */
    public SectorProof decode() {
      return read(bytes);
    }
  }

  private static SectorProof read(ByteBuffer bytes) {
    return BincodeReader.read(
        bytes,
        in -> {
          long sector = in.readLong();
          Element commR = in.readNode();
          long sectors = in.readLong();
          if (sectors != 1) {
            throw new BadInputException(
                "the proof lists " + Long.toUnsignedString(sectors) + " sectors, expected 1");
          }
          return new SectorProof(
              sector, commR, in.readList(MerkleProof::read), in.readNode(), in.readNode());
        });
  }

  /** Encodes this proof. */
  public ByteBuffer encode() {
    BincodeWriter out = new BincodeWriter();
    out.writeLong(sector);
    out.writeNode(commR);
    out.writeLong(1);
    out.writeList(openings, opening -> opening.write(out));
    out.writeNode(commC);
    out.writeNode(commRLast);
    return out.toBuffer();
  }
}
