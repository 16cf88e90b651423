package grotto.filecoin.chain;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bouncycastle.crypto.SkippingStreamCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** A stream cipher used as a source of random bytes. */
final class KeyStream {
  private final SkippingStreamCipher cipher;

  KeyStream(SkippingStreamCipher cipher, byte[] key, byte[] nonce) {
    cipher.init(true, new ParametersWithIV(new KeyParameter(key), nonce));
    this.cipher = cipher;
  }

  /** Returns {@code length} bytes from offset {@code position}, in little-endian order. */
  ByteBuffer read(long position, int length) {
    byte[] bytes = new byte[length];
    cipher.seekTo(position);
    cipher.processBytes(bytes, 0, length, bytes, 0);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
