package grotto.filecoin.vanilla;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import grotto.api.BadInputException;
import grotto.api.field.Element;
import grotto.filecoin.internal.circuit.Opening;
import grotto.synthesis.gadget.MerklePath;
import java.util.ArrayList;
import java.util.List;

/**
 * An opening and the root that it claims. Large trees are stored as several base trees under one or
 * two more levels, and their paths are split at the same levels.
 */
public record MerkleProof(Parts data) {
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  @JsonSubTypes({
    @JsonSubTypes.Type(Single.class),
    @JsonSubTypes.Type(Sub.class),
    @JsonSubTypes.Type(Top.class)
  })
  sealed interface Parts {
    Element root();

    Element leaf();

    List<Path> paths();
  }

  record Single(Element root, Element leaf, Path path) implements Parts {
    @Override
    public List<Path> paths() {
      return List.of(path);
    }
  }

  record Sub(
      @JsonProperty("base_proof") Path base,
      @JsonProperty("sub_proof") Path sub,
      Element root,
      Element leaf)
      implements Parts {
    @Override
    public List<Path> paths() {
      return List.of(base, sub);
    }
  }

  record Top(
      @JsonProperty("base_proof") Path base,
      @JsonProperty("sub_proof") Path sub,
      @JsonProperty("top_proof") Path top,
      Element root,
      Element leaf)
      implements Parts {
    @Override
    public List<Path> paths() {
      return List.of(base, sub, top);
    }
  }

  record Path(@JsonProperty("path") List<Level> levels) {
    static Path read(BincodeReader in) {
      return new Path(
          in.readList(_ -> new Level(in.readList(BincodeReader::readNode), in.readLong())));
    }

    void write(BincodeWriter out) {
      out.writeList(
          levels,
          level -> {
            out.writeList(level.siblings, out::writeNode);
            out.writeLong(level.index);
          });
    }
  }

  record Level(@JsonProperty("hashes") List<Element> siblings, long index) {}

  /** Base trees of arity 8 are at most this many levels high; a data tree is never split. */
  private static final int BASE_LEVELS = 9;

  /** Returns the proof of an opening. */
  public static MerkleProof of(Element root, Opening opening) {
    List<Level> levels = new ArrayList<>();
    long index = opening.path().index();
    for (List<Element> siblings : opening.path().siblings()) {
      levels.add(new Level(siblings, index % (siblings.size() + 1)));
      index /= siblings.size() + 1;
    }
    if (levels.size() <= BASE_LEVELS || levels.getFirst().siblings.size() == 1) {
      return new MerkleProof(new Single(root, opening.leaf(), new Path(levels)));
    }
    Path base = new Path(levels.subList(0, BASE_LEVELS));
    Path sub = new Path(List.of(levels.get(BASE_LEVELS)));
    return new MerkleProof(
        levels.size() == BASE_LEVELS + 1
            ? new Sub(base, sub, root, opening.leaf())
            : new Top(base, sub, new Path(List.of(levels.getLast())), root, opening.leaf()));
  }

  /** Returns the root that the proof claims. */
  public Element root() {
    return data.root();
  }

  /** Returns the opening, which must fit a tree with these arities. */
  public Opening opening(List<Integer> arities) {
    List<Level> levels = new ArrayList<>();
    data.paths().forEach(path -> levels.addAll(path.levels));
    if (levels.size() != arities.size()) {
      throw new BadInputException(
          "a path has %d levels, where a sector of this size has %d"
              .formatted(levels.size(), arities.size()));
    }
    long index = 0;
    for (int i = levels.size() - 1; i >= 0; i--) {
      Level level = levels.get(i);
      int arity = arities.get(i);
      if (level.siblings.size() != arity - 1 || Long.compareUnsigned(level.index, arity) >= 0) {
        throw new BadInputException(
            "level %d of a path has position %s and %d siblings, in a tree of arity %d"
                .formatted(i, Long.toUnsignedString(level.index), level.siblings.size(), arity));
      }
      index = index * arity + level.index;
    }
    return new Opening(
        data.leaf(), new MerklePath(index, levels.stream().map(Level::siblings).toList()));
  }

  static MerkleProof read(BincodeReader in) {
    int tag = in.readTag();
    return new MerkleProof(
        switch (tag) {
          case 0 -> new Single(in.readNode(), in.readNode(), Path.read(in));
          case 1 -> new Sub(Path.read(in), Path.read(in), in.readNode(), in.readNode());
          case 2 ->
              new Top(Path.read(in), Path.read(in), Path.read(in), in.readNode(), in.readNode());
          default -> throw new BadInputException("a Merkle proof has the unknown tag " + tag);
        });
  }

  void write(BincodeWriter out) {
    out.writeTag(data.paths().size() - 1);
    if (data instanceof Single single) {
      out.writeNode(single.root);
      out.writeNode(single.leaf);
      single.path.write(out);
    } else {
      data.paths().forEach(path -> path.write(out));
      out.writeNode(data.root());
      out.writeNode(data.leaf());
    }
  }
}
